import { Decimal, Flag, Nested, OneOf, Text, Whole } from '@greenroom/validation';
import { Counts } from '../records/run.ts';
import { Analysis, Verdict } from '../records/verdict.ts';
import { CheckedVersion } from './run.ts';

export const COMPARISON_VERDICTS = ['improved', 'regressed', 'no_detectable_difference', 'inconclusive'] as const;
export const CHANGES = ['broken', 'unresolved', 'fixed', 'unchanged'] as const;
export type Change = (typeof CHANGES)[number];

export class ScenarioSide {
  @Nested(() => Counts)
  counts!: Counts;

  @Whole({ about: "The conversation to look at first in that side's run: its worst." })
  index!: number;
}

export class ScenarioChange {
  @Text()
  scenarioId!: string;

  @Text()
  scenarioName!: string;

  @OneOf(CHANGES, { about: '`unresolved`: one side has no verdict to compare.' })
  change!: Change;

  @Nested(() => ScenarioSide)
  baseline!: ScenarioSide;

  @Nested(() => ScenarioSide)
  candidate!: ScenarioSide;

  @Nested(() => Verdict, {
    optional: true,
    list: true,
    about: 'For the first broken or unresolved ones: what the candidate failed.',
  })
  failures?: Verdict[];

  @Whole({ optional: true, list: true, about: "Of the steps that `failures` quote, those that are the customer's." })
  customerSteps?: number[];

  @Nested(() => Analysis, { optional: true, about: 'Of the attempt that `failures` are from.' })
  analysis?: Analysis;

  @Nested(() => Verdict, {
    optional: true,
    list: true,
    about: 'For the first unresolved ones: the criteria that left the candidate so, by never arising.',
  })
  notApplicable?: Verdict[];
}

export class ComparedSide {
  @Text()
  runId!: string;

  @Nested(() => CheckedVersion)
  version!: CheckedVersion;

  @Nested(() => Counts, { about: 'Of the compared scenarios.' })
  counts!: Counts;
}

/** The change in the mean pass rate of the scenarios, with its 95% confidence interval. Rates go from 0 to 1. */
export class Difference {
  @Whole()
  scenarios!: number;

  @Decimal()
  baselineRate!: number;

  @Decimal()
  candidateRate!: number;

  @Decimal()
  difference!: number;

  @Decimal()
  low!: number;

  @Decimal()
  high!: number;
}

/** Scenarios, by name, that are not the same in both runs' plans. They take no part in the result. */
export class LeftOut {
  @Text({ list: true })
  added!: string[];

  @Text({ list: true })
  removed!: string[];

  @Text({ list: true })
  changed!: string[];
}

export class Comparison {
  @OneOf(COMPARISON_VERDICTS, { about: '`inconclusive`: it is unfinished, or too little could be compared.' })
  verdict!: (typeof COMPARISON_VERDICTS)[number];

  @Flag()
  finished!: boolean;

  @Nested(() => ComparedSide)
  baseline!: ComparedSide;

  @Nested(() => ComparedSide)
  candidate!: ComparedSide;

  @Nested(() => Difference, { optional: true })
  difference?: Difference;

  @Nested(() => ScenarioChange, { list: true, about: 'Broken first, then unresolved, fixed and unchanged.' })
  scenarios!: ScenarioChange[];

  @Nested(() => LeftOut)
  leftOut!: LeftOut;

  @Text({
    list: true,
    about: 'The added or changed scenarios that the candidate did not pass. No gate should pass them.',
  })
  unproven!: string[];

  @Text({ list: true, about: 'What the result does not show. Display them wherever it is.' })
  notices!: string[];
}
