import { HANDOFFS, type Handoff, type Tool } from '@greenroom/definitions';
import type { Json } from '@greenroom/json';
import { Anything, Nested, OneOf, Text, Whole } from '@greenroom/validation';
import type { ToolCall, ToolRequest } from '../records/transcript.ts';
import { request } from './request.ts';

export const MAX_ENDPOINT_CALLS = 1_000_000;

export class UsedKnowledge {
  @Text()
  source!: string;

  @Text()
  text!: string;
}

/** A tool call that the agent ran itself. */
export class ReportedCall {
  @Text({ optional: true, about: 'Not kept. Greenroom gives each call an id of its own.' })
  id?: string;

  @Text()
  name!: string;

  @Anything({ optional: true, about: 'An object, or JSON in a text. Without it, the inputs are unknown.' })
  input?: Json;

  @Anything({ optional: true })
  output?: Json;

  @Anything({ optional: true, about: 'Why it failed, in place of `output`.' })
  error?: Json;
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

  @Nested(() => ReportedCall, { optional: true, list: true })
  toolCalls?: ReportedCall[];
}

/**
 * What the gateway forwards to the simulator that holds a conversation, on the subject of the conversation's token.
 * A refusal of kind `unavailable` means that the request may not be on record, and must be sent again.
 */
export interface ToolEndpointRequests {
  /** A call that is sent again has the same id, and is recorded once. */
  call(input: ToolRequest): Promise<Pick<ToolCall, 'output' | 'error'>>;
  report(input: AgentReport): Promise<void>;
  /** The gateway turned a request away. It may have been a call, so the record is no longer known to be whole. */
  refused(input: { request: string; reason: string; calls: ToolRequest[] }): Promise<void>;
  list(input: null): Promise<Pick<Tool, 'name' | 'description' | 'parameters'>[]>;
}

export type ToolEndpointRequest<Kind extends keyof ToolEndpointRequests = keyof ToolEndpointRequests> = {
  [K in Kind]: { kind: K; input: Parameters<ToolEndpointRequests[K]>[0] };
}[Kind];

/** Any simulator records a request for an attempt that has ended. It is `unavailable` for one that has not. */
export const RECORD_LATE_REQUEST = request<{ attemptId: string; request: ToolEndpointRequest }, void>(
  'simulator.recordLateRequest',
);
