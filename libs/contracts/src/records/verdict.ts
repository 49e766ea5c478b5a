import { Decimal, Flag, Nested, OneOf, Text, Whole } from '@greenroom/documents';
import { Fault } from './fault.ts';
import { OUTCOMES, Review, SecondOpinion, type Outcome } from './judging.ts';
import { END_REASONS, type EndReason } from './transcript.ts';
import { Usage } from './usage.ts';

export { OUTCOMES, type Outcome };

export class Evidence {
  @Text()
  quote!: string;

  @Whole({ optional: true, about: 'The step that holds the quote. Absent when no step does.' })
  step?: number;
}

/** How one criterion came out. */
export class Verdict {
  @Text()
  id!: string;

  @Text({ about: 'The criterion in words.' })
  label!: string;

  @Flag()
  required!: boolean;

  @OneOf(OUTCOMES)
  outcome!: Outcome;

  @Decimal({ optional: true, about: 'From 0 to 10. Absent when unresolved.' })
  score?: number;

  @Text()
  reasoning!: string;

  @Nested(() => Evidence, { list: true })
  evidence!: Evidence[];

  @Nested(() => Review, { optional: true })
  review?: Review;
}

/** A required criterion that did not pass. */
export class Unmet {
  @Text()
  id!: string;

  @Text()
  label!: string;

  @OneOf(OUTCOMES)
  outcome!: Outcome;

  @Text()
  reasoning!: string;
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

/** An evaluated attempt in brief. */
export class AttemptResult {
  @OneOf(OUTCOMES)
  outcome!: Outcome;

  @Decimal({ optional: true, about: "The mean of the required criteria's scores. Absent when one has none." })
  score?: number;

  @OneOf(END_REASONS)
  endReason!: EndReason;

  @Nested(() => Fault, { optional: true, about: 'What interrupted the conversation, or else the judge.' })
  fault?: Fault;

  @Whole()
  durationMs!: number;

  @Nested(() => Usage, { about: "What this result adds to the run's usage." })
  usage!: Usage;

  @Nested(() => Unmet, { list: true })
  unmet!: Unmet[];

  @Flag({ optional: true, about: 'A tool call was rejected as unmatched or invalid.' })
  rejectedToolCall?: boolean;

  @Nested(() => Analysis, { optional: true })
  analysis?: Analysis;

  @Nested(() => SecondOpinion, { optional: true, list: true, about: 'One for each judged criterion with a review.' })
  secondOpinions?: SecondOpinion[];
}
