import { Mapping, Name, OneOf, Text, type JsonObject } from './fields.ts';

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
}
