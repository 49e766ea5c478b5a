import { EarlierMessage } from '@greenroom/definitions';
import { Decimal, Flag, Nested, OneOf, Text, Whole } from '@greenroom/validation';
import { Fault } from '../records/fault.ts';
import { Completeness, Gap } from '../records/gap.ts';
import { TRIGGERS, type Trigger } from '../records/run.ts';
import { END_REASONS, Step, Visibility, type EndReason } from '../records/transcript.ts';
import { Analysis, OUTCOMES, Verdict, type Outcome } from '../records/verdict.ts';
import { ConversationStanding } from './conversation.ts';
import { Run } from './run.ts';

export class EarlierEvaluation {
  @OneOf(OUTCOMES)
  outcome!: Outcome;

  @Nested(() => Verdict, { list: true })
  criteria!: Verdict[];

  @Text({ optional: true })
  judgeModel?: string;

  @Text()
  at!: string;
}

/** An attempt in full. Its results are absent while it is under way. */
export class AttemptReport {
  @Text()
  id!: string;

  @OneOf(TRIGGERS)
  trigger!: Trigger;

  @OneOf(OUTCOMES, { optional: true })
  outcome?: Outcome;

  @Decimal({ optional: true })
  score?: number;

  @OneOf(END_REASONS, { optional: true })
  endReason?: EndReason;

  @Nested(() => Fault, { optional: true })
  fault?: Fault;

  @Nested(() => Fault, { optional: true, about: 'Why its latest rescore failed. The verdicts are from before that.' })
  rescoreFault?: Fault;

  @Whole({ optional: true })
  durationMs?: number;

  @Flag({ optional: true, about: 'A tool call was rejected as unmatched or invalid.' })
  rejectedToolCall?: boolean;

  @Nested(() => Analysis, { optional: true })
  analysis?: Analysis;

  @Nested(() => Visibility, { optional: true })
  visibility?: Visibility;

  @Nested(() => Completeness, {
    optional: true,
    about: 'Which evidence is complete. Absent until the conversation ends.',
  })
  complete?: Completeness;

  @Nested(() => Gap, { list: true, about: 'Why any of it is not.' })
  gaps!: Gap[];

  @Text({ optional: true })
  judgeModel?: string;

  @Nested(() => Verdict, { list: true })
  criteria!: Verdict[];

  @Nested(() => EarlierEvaluation, { list: true, about: 'What a rescore, review or late call replaced, oldest first.' })
  earlierEvaluations!: EarlierEvaluation[];

  @Nested(() => Step, { list: true })
  transcript!: Step[];

  @Nested(() => EarlierMessage, { optional: true, list: true, about: 'What it was given to start from. Not evidence.' })
  history?: EarlierMessage[];
}

export class ConversationReport extends ConversationStanding {
  @Nested(() => AttemptReport, { list: true, about: 'Oldest first. Empty when the run stopped before its turn.' })
  attempts!: AttemptReport[];
}

export class Report extends Run {
  @Text({ about: 'The same as `id`.' })
  runId!: string;

  @Nested(() => ConversationReport, { list: true })
  conversations!: ConversationReport[];
}
