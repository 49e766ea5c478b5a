import type * as generated from '../generated/greenroom/v1/chat_pb.ts';
import type { Fault } from '../records/fault.ts';
import type { AgentVersion } from '../records/run.ts';
import type { EndReason } from '../records/transcript.ts';
import type { ChatOptions } from '../requests/playground.ts';
import type { EventsOf } from './events-of.ts';

export type ChatEvents = EventsOf<
  typeof generated,
  { agentVersion: AgentVersion; options: ChatOptions; endReason: EndReason; fault?: Fault }
>;
