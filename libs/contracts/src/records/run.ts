import { Agent, CHANNELS, Models, Price, Sandbox, type Channel, type Model } from '@greenroom/definitions';
import { Decimal, Flag, Mapping, Nested, OneOf, Text, Whole } from '@greenroom/validation';
import { Fork } from './fork.ts';
import { OUTCOMES, type Outcome } from './judging.ts';
import { ROLES, type Role } from './usage.ts';

export const STYLES = ['calm', 'frustrated', 'confused', 'hurried'] as const;
export type Style = (typeof STYLES)[number];

/** The version and hash of a stream's last event. The hash covers every earlier event too. */
export class Head {
  @Whole()
  version!: number;

  @Text()
  hash!: string;
}

export class Seal {
  @Nested(() => Head)
  attempt!: Head;

  @Nested(() => Head)
  evaluation!: Head;
}

export class Counts {
  @Whole()
  passed!: number;

  @Whole()
  failed!: number;

  @Whole()
  unresolved!: number;
}

/** An agent as it was when a run took it. Its keys are references to secrets. */
export class AgentVersion {
  @Text()
  agentId!: string;

  @Whole({ optional: true, about: 'The published version. Absent for the draft.' })
  number?: number;

  @Whole({
    optional: true,
    about: "The agent's revision that holds this draft or version. Absent in records of 0.1.0.",
  })
  revision?: number;

  @Nested(() => Agent)
  agent!: Agent;
}

/** The run stops once its finished attempts have spent this much. */
export class Budget {
  @Whole({ optional: true, min: 1, about: 'Prompt and completion tokens of all roles.' })
  tokens?: number;

  @Decimal({ optional: true, min: 0, about: "US dollars. It needs a price for every model, the agent's included." })
  usd?: number;
}

/** A `suite` run checks the suite as it stands. Only those count for trends, and as the suite's last run. */
export const RUN_KINDS = ['suite', 'comparison', 'fork'] as const;
export type RunKind = (typeof RUN_KINDS)[number];

/** What a comparison runs against: a saved point, or an earlier run. */
export class Baseline {
  @Text({ optional: true })
  pointId?: string;

  @Text({ optional: true })
  runId?: string;

  @Whole({ optional: true, about: "That run's last event when the comparison started. Later work on it has no part." })
  version?: number;

  @Text()
  name!: string;

  @Flag({ optional: true, about: 'Only a selection of the scenarios is compared.' })
  partial?: boolean;
}

export const COMPARISON_VERDICTS = ['improved', 'regressed', 'no_detectable_difference', 'inconclusive'] as const;
export type ComparisonVerdict = (typeof COMPARISON_VERDICTS)[number];

/** A comparison's scenarios, by how they changed. */
export class ChangeCounts {
  @Whole()
  broken!: number;

  @Whole()
  unresolved!: number;

  @Whole()
  flaky!: number;

  @Whole()
  fixed!: number;

  @Whole()
  unchanged!: number;

  @Whole({ about: 'Those in which the candidate did not pass something that has no baseline.' })
  unproven!: number;
}

/** A further conversation of a comparison. */
export interface Replay {
  /** The index of the first round's conversation that it plays again. */
  original: number;
  repetition: number;
}

export const ALLOWANCE = {
  optional: true,
  pattern: /^(\d{1,9}|\d{1,2}(\.\d{1,9})?%|100%)$/,
  hint: 'Give a count such as "2", or a percentage such as "5%".',
  about: "How many of each version's first-round conversations may be unresolved: a count, or a percentage.",
};

/** How many of `total` conversations an allowance covers. A percentage is rounded down. */
export const unresolvedAllowed = (allowance: string | undefined, total: number): number =>
  allowance?.endsWith('%') ? Math.floor((Number.parseFloat(allowance) * total) / 100 + 1e-9) : Number(allowance ?? 0);

/** Which conversation of a run this is. */
export class ConversationKey {
  @Whole({ about: 'Its place in the run, from 0.' })
  index!: number;

  @Whole({ about: "Its scenario's place in the plan, from 0." })
  scenarioIndex!: number;

  @Text()
  scenarioId!: string;

  @Text()
  scenarioName!: string;

  @OneOf(STYLES)
  style!: Style;

  @OneOf(CHANNELS)
  channel!: Channel;

  @Whole({ about: 'From 1.' })
  repetition!: number;

  @Whole({ about: "Its agent's place in the run's versions, from 0." })
  side!: number;
}

/** The price of a model for which the suite states none, as it was when the run started. */
export class ListPrice {
  @OneOf(ROLES)
  role!: Role;

  @Whole({ optional: true, about: "An agent's place in the run's versions." })
  side?: number;

  @Nested(() => Price)
  price!: Price;
}

/** Everything that is fixed when a run starts. */
export class RunDefinition {
  @OneOf(RUN_KINDS)
  kind!: RunKind;

  @Nested(() => Baseline, { optional: true })
  baseline?: Baseline;

  @Nested(() => Fork, { optional: true })
  fork?: Fork;

  @Nested(() => ConversationKey, {
    optional: true,
    about: "A fork's one conversation, which its plan does not lay out.",
  })
  only?: ConversationKey;

  @Text()
  suiteId!: string;

  @Text()
  suiteName!: string;

  @Whole({ about: "Its place among the suite's runs, from 1." })
  number!: number;

  @Text()
  planId!: string;

  @Nested(() => Head)
  plan!: Head;

  @Nested(() => AgentVersion, { list: true, about: 'One; against a point, the baseline and then the candidate.' })
  versions!: AgentVersion[];

  @Nested(() => Models)
  models!: Models;

  @OneOf(STYLES, { list: true })
  styles!: Style[];

  @Whole()
  repetitions!: number;

  @Whole()
  concurrency!: number;

  @Whole({ about: "How many conversations the run holds, or a comparison's first round." })
  total!: number;

  @Whole({ optional: true, about: 'The most that a comparison may come to hold, with its later rounds.' })
  mostConversations?: number;

  @Text(ALLOWANCE)
  allowUnresolved?: string;

  @Mapping()
  labels!: Record<string, string>;

  @Nested(() => Budget, { optional: true })
  budget?: Budget;

  @Text({ optional: true, about: 'The day that `{{today}}` stands for. Earlier releases took that of the start.' })
  day?: string;

  @Nested(() => Sandbox, { optional: true, about: "How to reach the plan's world, if that is a sandbox." })
  sandbox?: Sandbox;

  @Nested(() => ListPrice, { optional: true, list: true })
  listPrices?: ListPrice[];
}

export const STOP_REASONS = ['cancelled', 'budget', 'fault'] as const;

export class RunStop {
  @OneOf(STOP_REASONS)
  reason!: (typeof STOP_REASONS)[number];

  @Text()
  message!: string;
}

/** Why a retry or a rescore did not do all that was asked. What it left undone keeps its earlier verdict. */
export class ReworkFailure {
  @OneOf(['retry', 'rescore'])
  kind!: Rework['kind'];

  @Text({ about: 'The first thing that went wrong.' })
  message!: string;

  @Flag({ about: 'It did give some new results.' })
  partial!: boolean;
}

/** What a run comes to by its judge and its checks alone. */
export class BeforeReviews {
  @OneOf(OUTCOMES, { optional: true, about: 'Absent for a comparison in which a review changed a result.' })
  outcome?: Outcome;

  @Nested(() => Counts)
  counts!: Counts;
}

export const TRIGGERS = ['first', 'recovery', 'request'] as const;
export type Trigger = (typeof TRIGGERS)[number];

/** How an evaluation differs from the run's own: the criteria of another plan's scenario, or another judge. */
export interface Rescore {
  planId?: string;
  scenarioIndex?: number;
  judge?: Model;
}

/** More work on the conversations with these indexes. */
export type Rework = { indexes: number[] } & ({ kind: 'retry' } | { kind: 'rescore'; planId?: string; judge?: Model });
