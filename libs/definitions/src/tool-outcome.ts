import { broken, type Problem } from '@greenroom/errors';
import type { Json, JsonObject } from '@greenroom/json';
import { Anything, Mapping, Name, Nested, Text } from '@greenroom/validation';

export class OutcomeExample {
  @Name({ optional: true })
  name?: string;

  @Mapping({ optional: true, about: 'Stands in for a call when responses are validated. The agent never sees it.' })
  input?: JsonObject;

  @Anything({ optional: true })
  returns?: Json;

  @Text({ optional: true })
  error?: string;

  static check({ returns, error }: OutcomeExample): Problem[] {
    return broken([
      (returns === undefined) === (error === undefined),
      returns === undefined ? 'incomplete' : 'incompatible',
      undefined,
      'Give either `returns` or `error`.',
    ]);
  }
}

/** One way in which a call can turn out. */
export class ToolOutcome {
  @Name({ about: 'Such as `found`, `not_found` or `error`.' })
  name!: string;

  @Text({ optional: true })
  description?: string;

  @Mapping({ optional: true, about: 'A JSON Schema for what the tool then returns.' })
  schema?: JsonObject;

  @Nested(() => OutcomeExample, { optional: true, list: true })
  examples?: OutcomeExample[];
}
