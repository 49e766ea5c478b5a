import { Flag, Nested, OneOf, Text, Whole } from '@greenroom/validation';
import {
  ChangeCounts,
  COMPARISON_VERDICTS,
  ConversationKey,
  Counts,
  RunStop,
  type ComparisonVerdict,
} from '../records/run.ts';
import { Step } from '../records/transcript.ts';
import { AttemptResult, OUTCOMES, type Outcome } from '../records/verdict.ts';

/** The fields that a watcher needs. Which of them an event has depends on its type. */
export class RunEventData {
  @Text({ optional: true })
  attemptId?: string;

  @Nested(() => ConversationKey, { optional: true })
  conversation?: ConversationKey;

  @Nested(() => AttemptResult, { optional: true })
  result?: AttemptResult;

  @Flag({ optional: true, about: 'A new attempt follows, so this result does not decide the conversation.' })
  recovering?: boolean;

  @Nested(() => Counts, { optional: true })
  counts?: Counts;

  @Nested(() => RunStop, { optional: true })
  stop?: RunStop;

  @OneOf(OUTCOMES, { optional: true })
  outcome?: Outcome;

  @OneOf(COMPARISON_VERDICTS, { optional: true, about: "A finished comparison's." })
  verdict?: ComparisonVerdict;

  @Nested(() => ChangeCounts, { optional: true })
  changes?: ChangeCounts;

  @Whole({ optional: true, about: 'How many conversations a comparison holds, now that another round has started.' })
  total?: number;
}

class LiveEvent {
  @Whole({ about: 'Also the SSE id.' })
  version!: number;

  @Text({ about: "The event's name in the log." })
  type!: string;

  @Text()
  time!: string;
}

export class RunEvent extends LiveEvent {
  @Nested(() => RunEventData)
  data!: RunEventData;
}

export class AttemptEvent extends LiveEvent {
  @Nested(() => Step, { optional: true, about: 'What the event adds to the transcript.' })
  step?: Step;
}
