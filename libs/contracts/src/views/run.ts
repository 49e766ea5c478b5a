import { Decimal, Flag, Mapping, Nested, OneOf, Text, Whole } from '@greenroom/validation';
import { PageOf } from '../page.ts';
import { Fork } from '../records/fork.ts';
import {
  Baseline,
  Budget,
  ChangeCounts,
  COMPARISON_VERDICTS,
  Counts,
  ReworkFailure,
  RUN_KINDS,
  RunStop,
  STYLES,
  type ComparisonVerdict,
  type RunKind,
  type Style,
} from '../records/run.ts';
import { Usage } from '../records/usage.ts';
import { NamedCriterion, OUTCOMES, type Outcome } from '../records/verdict.ts';

export const RUN_STATUSES = ['running', 'finished'] as const;
export type RunStatus = (typeof RUN_STATUSES)[number];

export class Spend {
  @Nested(() => Usage)
  usage!: Usage;

  @Decimal({ optional: true, about: 'In US dollars. Absent when a price, or the tokens of a role, are unknown.' })
  cost?: number;

  @Decimal({ optional: true, about: 'In place of `cost` when a role reported no tokens: what the others cost.' })
  knownCost?: number;
}

export class Estimate extends Spend {
  @Whole()
  scenarios!: number;

  @Whole({ about: "Exact; of a comparison, its first round's. The usage and cost of these are rough." })
  conversations!: number;

  @Whole({ optional: true, about: 'The most that a comparison plays, while its verdict is in doubt.' })
  mostConversations?: number;
}

export class CheckedVersion {
  @Text()
  agentId!: string;

  @Text()
  name!: string;

  @Whole({ optional: true, about: 'Absent for the draft.' })
  number?: number;

  @Whole({
    optional: true,
    about: "The agent's revision that holds this draft or version. Absent in records of 0.1.0.",
  })
  revision?: number;
}

export class Run {
  @Text()
  id!: string;

  @OneOf(RUN_KINDS)
  kind!: RunKind;

  @Nested(() => Baseline, { optional: true })
  baseline?: Baseline;

  @Nested(() => Fork, { optional: true })
  fork?: Fork;

  @Text({
    optional: true,
    about: 'Present when it was opened from an export, and so is read-only: the key that signed it.',
  })
  signer?: string;

  @Text()
  suiteId!: string;

  @Text()
  suiteName!: string;

  @Whole({ about: "Its place among the suite's runs, from 1." })
  number!: number;

  @Text()
  planId!: string;

  @Text({ optional: true, about: 'The plan whose criteria it was last rescored with, if not its own.' })
  rescoredPlanId?: string;

  @Whole({ about: 'The last event that this reflects. Follow the run from here.' })
  version!: number;

  @OneOf(RUN_STATUSES)
  status!: RunStatus;

  @OneOf(OUTCOMES, {
    optional: true,
    about: "The worst of its conversations', or its comparison's. Absent while it runs.",
  })
  outcome?: Outcome;

  @OneOf(COMPARISON_VERDICTS, { optional: true, about: "A finished comparison's." })
  verdict?: ComparisonVerdict;

  @Nested(() => ChangeCounts, { optional: true })
  changes?: ChangeCounts;

  @OneOf(OUTCOMES, {
    optional: true,
    about: 'The outcome when it first finished, before any retry, rescore, review or late call.',
  })
  firstOutcome?: Outcome;

  @Whole({ about: "How many conversations it holds. A comparison's grows with each round." })
  total!: number;

  @Whole({ optional: true, about: 'The most that a comparison may come to hold.' })
  mostConversations?: number;

  @Nested(() => Counts, { about: 'Conversations that have an outcome.' })
  counts!: Counts;

  @Whole({ about: 'How many passed at their first attempt. No retry, rescore or review changes this.' })
  passedFirstTime!: number;

  @Whole({ about: 'How many of the passed conversations took more than one attempt.' })
  passedAfterRecovery!: number;

  @Nested(() => RunStop, { optional: true })
  stop?: RunStop;

  @Nested(() => ReworkFailure, { optional: true, about: 'Its latest retry or rescore was stopped, or failed.' })
  reworkFailure?: ReworkFailure;

  @Flag({ optional: true, about: 'After a partial rescore: not all verdicts may have the same criteria and judge.' })
  unevenlyJudged?: boolean;

  @Nested(() => CheckedVersion, { list: true })
  versions!: CheckedVersion[];

  @Text({ optional: true })
  customerModel?: string;

  @Text({
    optional: true,
    about: "The origin of the team's own sandbox, if one answered the tools and kept the state.",
  })
  sandbox?: string;

  @Text({ optional: true, about: 'Its own, or that of its last rescore. Each evaluation names the one that it had.' })
  judgeModel?: string;

  @Text({ optional: true, list: true, about: 'Other judges whose verdicts a partial rescore may have left standing.' })
  earlierJudgeModels?: string[];

  @OneOf(STYLES, { list: true })
  styles!: Style[];

  @Whole()
  repetitions!: number;

  @Mapping()
  labels!: Record<string, string>;

  @Nested(() => Budget, { optional: true })
  budget?: Budget;

  @Nested(() => Spend)
  spend!: Spend;

  @Nested(() => NamedCriterion, {
    optional: true,
    list: true,
    about: 'Once it has finished: the shared criteria that arose in no conversation, and so were not tested.',
  })
  neverArose?: NamedCriterion[];

  @Text({ list: true, about: 'What these results do not show. Display them wherever the results are.' })
  notices!: string[];

  @Text()
  startedBy!: string;

  @Text()
  startedAt!: string;

  @Whole({ about: 'The time that its first pass, retries and rescores took, once they have finished.' })
  durationMs!: number;

  @Text({ optional: true })
  finishedAt?: string;

  @Text({ optional: true, about: 'The day that `{{today}}` stands for, however late it is retried or rescored.' })
  day?: string;
}

export class RunPage extends PageOf(Run) {}
