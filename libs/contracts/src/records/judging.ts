import { Decimal, Nested, OneOf, Text } from '@greenroom/validation';
import type { Fault } from './fault.ts';

export const OUTCOMES = ['passed', 'failed', 'unresolved'] as const;
export type Outcome = (typeof OUTCOMES)[number];

/** A criterion is `not_applicable` when the situation that it is about never arose. */
export const CRITERION_OUTCOMES = [...OUTCOMES, 'not_applicable'] as const;
export type CriterionOutcome = (typeof CRITERION_OUTCOMES)[number];

/** What the judge can say of a criterion. */
export const JUDGE_VERDICTS = ['met', 'not_met', 'never_arose', 'cannot_tell'] as const;
export type JudgeVerdict = (typeof JUDGE_VERDICTS)[number];

/** What a person can say of a criterion. */
export const DECISIONS = ['passed', 'failed'] as const;
export type Decision = (typeof DECISIONS)[number];

/** What the judge answered for one criterion. A null score means that it cannot tell. */
export interface JudgeScore {
  reasoning: string;
  evidence: string[];
  /** An answer without it is read by its score. */
  verdict?: JudgeVerdict;
  score: number | null;
}

export interface JudgeRecord {
  model: string;
  promptVersion: string;
  /** Each answer as it came, oldest first. */
  answers: string[];
  /** What was read from each readable answer: a score for every judged criterion. Verdicts follow from these. */
  scores: JudgeScore[][];
  /** The indexes of the criteria that an unreadable answer failed. No later answer can pass them. */
  disputed?: number[];
  /** Those of its quotes that are from the agent's instructions, its context or its tools' descriptions. */
  instructionQuotes?: string[];
  /** Why it left a criterion without a verdict. */
  fault?: Fault;
}

export class OriginalVerdict {
  @OneOf(CRITERION_OUTCOMES)
  outcome!: CriterionOutcome;

  @Decimal({ optional: true })
  score?: number;

  @Text()
  reasoning!: string;
}

/** A person's review of a verdict, which confirms or overrules it. */
export class Review {
  @OneOf(DECISIONS)
  outcome!: Decision;

  @Text()
  note!: string;

  @Text()
  actor!: string;

  @Nested(() => OriginalVerdict, { about: 'What the judge and the checks made of the criterion.' })
  original!: OriginalVerdict;

  @OneOf(CRITERION_OUTCOMES, {
    optional: true,
    about: 'The outcome that the person confirmed or overruled, if a later evaluation has changed `original`.',
  })
  madeOn?: CriterionOutcome;
}

/** The judge's outcome for a criterion, beside a person's. */
export class SecondOpinion {
  @OneOf(OUTCOMES)
  judge!: Outcome;

  @OneOf(DECISIONS)
  person!: Decision;
}
