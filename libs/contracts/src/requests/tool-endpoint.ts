import { HANDOFFS, type Handoff, type Tool } from '@greenroom/definitions';
import { Nested, OneOf, Text, Whole } from '@greenroom/validation';
import type { ToolCall } from '../records/transcript.ts';

export const MAX_ENDPOINT_CALLS = 1_000_000;

export class UsedKnowledge {
  @Text()
  source!: string;

  @Text()
  text!: string;
}

/** What an agent tells Greenroom of its own doings. */
export class AgentReport {
  @Text({ optional: true, about: 'The conversation is now with this specialist.' })
  specialist?: string;

  @OneOf(HANDOFFS, { optional: true })
  handoff?: Handoff;

  @Nested(() => UsedKnowledge, { optional: true, list: true })
  knowledge?: UsedKnowledge[];

  @Whole({
    optional: true,
    min: 0,
    max: MAX_ENDPOINT_CALLS,
    about: "How many calls the agent sent to the tool endpoint in this turn, failed ones too. A turn's reports add up.",
  })
  endpointCalls?: number;
}

/** What the gateway forwards to the simulator that holds a conversation, on the subject of the conversation's token. */
export interface ToolEndpointRequests {
  call(input: { name: string; arguments: string }): Promise<Pick<ToolCall, 'output' | 'error'>>;
  report(input: AgentReport): Promise<void>;
  /** The gateway turned a request away. It may have been a call, so the record is no longer known to be whole. */
  refused(input: { request: string; reason: string }): Promise<void>;
  list(input: null): Promise<Pick<Tool, 'name' | 'description' | 'parameters'>[]>;
}

export type ToolEndpointRequest<Kind extends keyof ToolEndpointRequests = keyof ToolEndpointRequests> = {
  [K in Kind]: { kind: K; input: Parameters<ToolEndpointRequests[K]>[0] };
}[Kind];
