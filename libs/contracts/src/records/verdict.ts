import { Price } from '@greenroom/definitions';
import { Decimal, Flag, Nested, OneOf, Text, Whole } from '@greenroom/validation';
import { Fault } from './fault.ts';
import { GAP_CAUSES, type GapCause } from './gap.ts';
import { CRITERION_OUTCOMES, OUTCOMES, Review, SecondOpinion, type CriterionOutcome, type Outcome } from './judging.ts';
import { END_REASONS, type EndReason } from './transcript.ts';
import { Usage } from './usage.ts';

export { OUTCOMES, type Outcome };

export class Evidence {
  @Text()
  quote!: string;

  @Whole({ optional: true, about: 'The step that holds the quote. Absent when no step does.' })
  step?: number;

  @OneOf(['instructions'], {
    optional: true,
    about: "The quote is from the agent's instructions. A quote with neither this nor a step was found nowhere.",
  })
  source?: 'instructions';
}

/** How one criterion came out. */
export class Verdict {
  @Text()
  id!: string;

  @Text({ about: 'The criterion in words.' })
  label!: string;

  @Flag()
  required!: boolean;

  @Flag({ optional: true, about: 'It is judged and shared: if it is not applicable, the other criteria decide.' })
  shared?: boolean;

  @OneOf(CRITERION_OUTCOMES, { about: '`not_applicable`: the situation that it is about never arose.' })
  outcome!: CriterionOutcome;

  @Decimal({ optional: true, about: 'From 0 to 10. Absent when unresolved or not applicable.' })
  score?: number;

  @Text()
  reasoning!: string;

  @Nested(() => Evidence, { list: true })
  evidence!: Evidence[];

  @OneOf(GAP_CAUSES, { optional: true, about: 'The gap in the evidence that left it unresolved.' })
  gap?: GapCause;

  @Nested(() => Review, { optional: true })
  review?: Review;
}

/** A required criterion that kept its conversation from passing. */
export class Unmet {
  @Text()
  id!: string;

  @Text()
  label!: string;

  @OneOf(CRITERION_OUTCOMES)
  outcome!: CriterionOutcome;

  @Text()
  reasoning!: string;

  @OneOf(GAP_CAUSES, { optional: true, about: 'The gap in the evidence that left it unresolved.' })
  gap?: GapCause;
}

export class NamedCriterion {
  @Text()
  id!: string;

  @Text()
  label!: string;
}

export const CAUSES = ['agent', 'customer', 'setup'] as const;
export const REMEDIES = ['instructions', 'routing', 'knowledge', 'tools', 'test'] as const;

/** A model's guess at why a conversation failed. It never changes an outcome. */
export class Analysis {
  @OneOf(CAUSES)
  cause!: (typeof CAUSES)[number];

  @OneOf(REMEDIES, { about: 'What to change.' })
  remedy!: (typeof REMEDIES)[number];

  @Text()
  recommendation!: string;
}

/** A judge that a rescore brought in. */
export class OtherJudge {
  @Text()
  model!: string;

  @Nested(() => Price, { optional: true })
  price?: Price;
}

/** An evaluated attempt in brief. */
export class AttemptResult {
  @OneOf(OUTCOMES)
  outcome!: Outcome;

  @OneOf(OUTCOMES, { optional: true, about: 'Present when reviews changed the outcome.' })
  outcomeBeforeReviews?: Outcome;

  @Decimal({ optional: true, about: "The mean of the required criteria's scores. Absent when one has none." })
  score?: number;

  @OneOf(END_REASONS)
  endReason!: EndReason;

  @Nested(() => Fault, { optional: true, about: 'What interrupted the conversation, or else the judge.' })
  fault?: Fault;

  @Nested(() => Fault, { optional: true, about: 'Why a rescore failed. The verdicts are those from before it.' })
  rescoreFault?: Fault;

  @Flag({
    optional: true,
    about: 'What the agent did before the fault could not be ruled on, so no new attempt follows by itself.',
  })
  mayHideViolation?: boolean;

  @Whole()
  durationMs!: number;

  @Nested(() => Usage, { about: "What this result adds to the run's usage." })
  usage!: Usage;

  @Nested(() => OtherJudge, { optional: true, about: "The judge that `usage` is of, if not the run's own." })
  otherJudge?: OtherJudge;

  @Nested(() => Unmet, { list: true })
  unmet!: Unmet[];

  @Nested(() => NamedCriterion, { optional: true, list: true, about: 'The shared criteria that were not applicable.' })
  neverArose?: NamedCriterion[];

  @Text({ optional: true, list: true, about: 'The ids of the shared, judged criteria that passed or failed.' })
  arose?: string[];

  @Flag({ optional: true, about: 'A tool call was rejected as unmatched or invalid.' })
  rejectedToolCall?: boolean;

  @Nested(() => Analysis, { optional: true })
  analysis?: Analysis;

  @Nested(() => SecondOpinion, { optional: true, list: true, about: 'One for each judged criterion with a review.' })
  secondOpinions?: SecondOpinion[];
}
