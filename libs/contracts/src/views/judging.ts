import { Decimal, Flag, Nested, OneOf, Text, Whole } from '@greenroom/validation';
import { Fault } from '../records/fault.ts';
import { SecondOpinion } from '../records/judging.ts';
import { Step } from '../records/transcript.ts';
import { Usage } from '../records/usage.ts';
import { OUTCOMES, Verdict, type Outcome } from '../records/verdict.ts';

/** How often the judge said what people say. */
export class Agreement {
  @Whole({ about: 'Verdicts that both the judge and a person decided.' })
  compared!: number;

  @Whole({ about: 'Verdicts that a person decided and the judge did not. No other figure counts them.' })
  unresolved!: number;

  @Decimal({ optional: true, about: 'From 0 to 1. Absent when nothing was compared.' })
  accuracy?: number;

  @Decimal({ optional: true, about: "Cohen's kappa. Absent when both only ever gave one and the same answer." })
  kappa?: number;

  @Whole()
  truePasses!: number;

  @Whole()
  trueFailures!: number;

  @Whole({ about: 'The judge passed what a person failed.' })
  falsePasses!: number;

  @Whole()
  falseFailures!: number;
}

export class Grade {
  @Text()
  id!: string;

  @OneOf(OUTCOMES)
  outcome!: Outcome;

  @Decimal({ optional: true })
  score?: number;

  @Nested(() => Verdict, { list: true })
  criteria!: Verdict[];

  @Nested(() => SecondOpinion, { list: true, about: 'One for each criterion that has a label.' })
  secondOpinions!: SecondOpinion[];

  @Nested(() => Fault, { optional: true })
  fault?: Fault;

  @Nested(() => Usage)
  usage!: Usage;

  @Nested(() => Step, { optional: true, list: true, about: 'With `withTranscripts`: the steps as they were read.' })
  transcript?: Step[];
}

/** How a model did on a few built-in cases. */
export class ModelCheck {
  @Text({ optional: true, about: 'Absent when neither the suite nor the server names one.' })
  model?: string;

  @Flag({ about: 'It answered in the format and, for a judge, was right often enough.' })
  ok!: boolean;

  @Text({ about: 'What was found, and what to do about it.' })
  summary!: string;

  @Text({ list: true, about: 'The cases that it got wrong.' })
  mistakes!: string[];

  @Nested(() => Usage, { about: 'What this request spent.' })
  usage!: Usage;
}

export class Grades {
  @Nested(() => Grade, { list: true })
  grades!: Grade[];

  @Text({ optional: true })
  judgeModel?: string;

  @Nested(() => Agreement, { optional: true, about: 'With the labels, when there are any.' })
  agreement?: Agreement;
}
