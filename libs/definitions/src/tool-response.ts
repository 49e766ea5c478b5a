import { broken, type Problem } from '@greenroom/errors';
import type { Json, JsonObject } from '@greenroom/json';
import { Anything, Duration, Mapping, Nested, OneOf, Satisfies, Text } from '@greenroom/validation';

const answersIn = ({ returns, error, describe }: ToolResponse) =>
  [returns, error, describe].filter((answer) => answer !== undefined).length;

/** One answer to a tool call: exactly one of `returns`, `error` and `describe`. */
export class ToolResponse {
  @Text({ optional: true, about: "Which of the tool's outcomes this is. It must then fit that outcome's schema." })
  outcome?: string;

  @Anything({
    optional: true,
    about:
      "The response. `{{input.x}}` echoes the agent's input, and `{{state.x}}` the world's state. A string goes as it is.",
  })
  returns?: Json;

  @Text({ optional: true, about: 'The tool fails with this message.' })
  error?: string;

  @Text({ optional: true, filled: true, about: 'The response in plain words, for a model to render.' })
  describe?: string;

  @Duration({ optional: true, about: 'How long the tool takes.' })
  delay?: string;

  @Mapping({
    optional: true,
    about: "A JSON Merge Patch on the world's state. Its keys and values may hold `{{input.x}}` and `{{state.x}}`.",
  })
  set?: JsonObject;

  static check(response: ToolResponse): Problem[] {
    const answers = answersIn(response);
    return broken(
      [
        answers !== 1,
        answers ? 'incompatible' : 'incomplete',
        undefined,
        'Give exactly one of `returns`, `error` and `describe`.',
      ],
      [
        response.set && response.error !== undefined,
        'incompatible',
        'set',
        'A call that errs changes nothing. Remove `set`, or give the failure in `returns`.',
      ],
    );
  }
}

export const REPEATS = ['last', 'cycle', 'none'] as const;

/** The first rule that matches a call answers it, with its own response or the next of its sequence. */
export class ToolRule extends ToolResponse {
  @Mapping({
    optional: true,
    about: 'Inputs that a call must have, as exact values or matchers such as `{ $gt: 100 }`. Others are ignored.',
  })
  when?: JsonObject;

  @Nested(() => ToolResponse, { optional: true, list: true, about: 'One response for each matching call, in order.' })
  sequence?: ToolResponse[];

  @OneOf(REPEATS, {
    optional: true,
    about: 'After the sequence: repeat its `last` entry (the default), `cycle`, or `none`: the rule stops matching.',
  })
  repeat?: (typeof REPEATS)[number];

  @Satisfies((fields: JsonObject) => Object.keys(fields).length > 0, 'Name a field of the state, or remove this.')
  @Mapping({ optional: true, about: "Fields that the world's state must have, at any depth, as values or matchers." })
  whenState?: JsonObject;

  static override check(rule: ToolRule): Problem[] {
    if (!rule.sequence) return ToolResponse.check(rule);
    return broken(
      [!rule.sequence.length, 'incomplete', 'sequence', 'List at least one response.'],
      [rule.outcome, 'incompatible', 'outcome', 'Name the outcome in each response of the sequence.'],
      [
        answersIn(rule),
        'incompatible',
        'sequence',
        'Move the `returns`, `error` or `describe` beside it into the sequence.',
      ],
    );
  }
}

/** A tool's saved rules. The name is user input, so `constructor` must not find Object's own property. */
export const rulesFor = (tool: string, toolResponses: Record<string, ToolRule[]> = {}): ToolRule[] =>
  Object.hasOwn(toolResponses, tool) ? toolResponses[tool]! : [];

/** The rules themselves, and the responses of their sequences. */
export const responsesIn = (rules: ToolRule[]): ToolResponse[] =>
  rules.flatMap((rule) => [rule, ...(rule.sequence ?? [])]);
