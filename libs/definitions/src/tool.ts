import { repeated, type Problem } from '@greenroom/errors';
import type { JsonObject } from '@greenroom/json';
import { Flag, Mapping, Name, Nested, OneOf, Text } from '@greenroom/validation';
import { ToolOutcome } from './tool-outcome.ts';

export const HANDOFFS = ['takeover', 'approval', 'information'] as const;
export type Handoff = (typeof HANDOFFS)[number];

export class Tool {
  @Name()
  name!: string;

  @Text({ optional: true })
  description?: string;

  @Mapping({ optional: true, about: "A JSON Schema for the tool's inputs." })
  parameters?: JsonObject;

  @OneOf(HANDOFFS, { optional: true, about: 'Calling the tool is a handoff of this kind.' })
  handoff?: Handoff;

  @Text({ optional: true, about: 'Calling the tool routes the conversation to this specialist.' })
  routesTo?: string;

  @Nested(() => ToolOutcome, { optional: true, list: true, about: 'Saved responses must fit one of these.' })
  outcomes?: ToolOutcome[];

  @Flag({ optional: true, about: "False: the tool is an `ag-ui` agent's own, so it is not offered as the client's." })
  client?: boolean;

  static check({ outcomes }: Tool): Problem[] {
    return repeated('outcomes', outcomes, 'name');
  }
}
