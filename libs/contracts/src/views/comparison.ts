import { CHANNELS, type Channel } from '@greenroom/definitions';
import { Decimal, Flag, Nested, OneOf, Text, Whole } from '@greenroom/validation';
import { COMPARISON_VERDICTS, Counts, type ComparisonVerdict } from '../records/run.ts';
import { Analysis, OUTCOMES, Verdict, type Outcome } from '../records/verdict.ts';
import { CheckedVersion } from './run.ts';

export const CHANGES = ['broken', 'unresolved', 'flaky', 'fixed', 'unchanged'] as const;
export type Change = (typeof CHANGES)[number];

export class ScenarioSide {
  @Nested(() => Counts, { about: 'Of all rounds.' })
  counts!: Counts;

  @Whole({ about: "The conversation to look at first in that side's run: its worst." })
  index!: number;
}

export class ScenarioChange {
  @Text()
  scenarioId!: string;

  @Text()
  scenarioName!: string;

  @OneOf(CHANGES, {
    about: '`unresolved`: one side has no verdict to compare. `flaky`: it differed, but not when it was repeated.',
  })
  change!: Change;

  @OneOf(CHANNELS, { optional: true, list: true, about: 'Where it has several channels: those with that change.' })
  channels?: Channel[];

  @Nested(() => ScenarioSide)
  baseline!: ScenarioSide;

  @Nested(() => ScenarioSide)
  candidate!: ScenarioSide;

  @Nested(() => Verdict, {
    optional: true,
    list: true,
    about: 'For the first broken, unresolved or flaky ones: what the candidate failed and the baseline did not.',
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

  @Text({ optional: true, about: 'For the first unresolved ones, unless `notApplicable` says why: what left them so.' })
  cause?: string;
}

export class ComparedSide {
  @Text()
  runId!: string;

  @Nested(() => CheckedVersion)
  version!: CheckedVersion;

  @Nested(() => Counts, { about: 'Of the compared scenarios, in the first round.' })
  counts!: Counts;
}

/** The change in the scenarios' mean pass rate in the first round, with its 95% interval. Rates go from 0 to 1. */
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
  @OneOf(COMPARISON_VERDICTS, { about: '`inconclusive`: it is unfinished or in doubt, or nothing could be compared.' })
  verdict!: ComparisonVerdict;

  @OneOf(OUTCOMES, {
    about: 'What to gate on: `failed` if it regressed, `unresolved` if a regression could be hiding.',
  })
  outcome!: Outcome;

  @Flag()
  finished!: boolean;

  @Nested(() => ComparedSide)
  baseline!: ComparedSide;

  @Nested(() => ComparedSide)
  candidate!: ComparedSide;

  @Whole({ about: 'How many conversations were played after the first round.' })
  replayed!: number;

  @Nested(() => Difference, { optional: true })
  difference?: Difference;

  @Nested(() => ScenarioChange, { list: true, about: 'Broken first, then unresolved, flaky, fixed and unchanged.' })
  scenarios!: ScenarioChange[];

  @Nested(() => LeftOut)
  leftOut!: LeftOut;

  @Text({
    list: true,
    about:
      'The scenarios in which the candidate did not pass something that has no baseline. No gate should pass them.',
  })
  unproven!: string[];

  @Text({ list: true, about: 'What the result does not show. Display them wherever it is.' })
  notices!: string[];
}
