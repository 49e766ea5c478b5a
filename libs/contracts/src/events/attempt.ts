import type { Handoff } from '@greenroom/definitions';
import type { JsonObject } from '@greenroom/json';
import type { Fault } from '../records/fault.ts';
import type { StoredRequest } from '../records/model-request.ts';
import type { ConversationKey } from '../records/run.ts';
import type { EndReason, ToolCall, ToolRequest, Visibility } from '../records/transcript.ts';
import type { Tokens, Usage } from '../records/usage.ts';
import type * as generated from '../generated/greenroom/v1/attempt_pb.ts';
import type { EventsOf } from './events-of.ts';

export type AttemptEvents = EventsOf<
  typeof generated,
  {
    conversation: ConversationKey;
    visibility: Visibility;
    status: 'scripted' | 'continue' | 'done' | 'gave_up';
    tokens?: Tokens;
    native?: JsonObject;
    calls?: ToolRequest[];
    call: ToolCall;
    handoff: Handoff;
    endReason: EndReason;
    fault?: Fault;
    usage: Usage;
    requests?: StoredRequest[];
  }
>;
