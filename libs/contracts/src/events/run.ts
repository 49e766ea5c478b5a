import type {
  ConversationKey,
  Counts,
  Rescore,
  Rework,
  RunDefinition,
  RunStop,
  Seal,
  Trigger,
} from '../records/run.ts';
import type { AttemptResult, Outcome } from '../records/verdict.ts';
import type * as generated from '../generated/greenroom/v1/run_pb.ts';
import type { EventsOf } from './events-of.ts';

export type RunEvents = EventsOf<
  typeof generated,
  {
    run: RunDefinition;
    conversation: ConversationKey;
    trigger: Trigger;
    result: AttemptResult;
    seal: Seal;
    counts: Counts;
    stop: RunStop;
    rework: Rework;
    rescore: Rescore;
    outcome: Outcome;
  }
>;
