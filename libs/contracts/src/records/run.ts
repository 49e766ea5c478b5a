import { Agent, CHANNELS, Models, type Channel, type Model } from '@greenroom/definitions';
import { Decimal, Mapping, Nested, OneOf, Text, Whole } from '@greenroom/validation';
import { Fork } from './fork.ts';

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

  @Decimal({ optional: true, min: 0, about: 'US dollars. It needs a price for every model and the agent.' })
  usd?: number;
}

/** A `suite` run checks the suite as it stands. Only those count for trends, and as the suite's last run. */
export const RUN_KINDS = ['suite', 'comparison', 'fork'] as const;
export type RunKind = (typeof RUN_KINDS)[number];

/** The saved point that a comparison runs against. */
export class Baseline {
  @Text()
  pointId!: string;

  @Text()
  name!: string;
}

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

  @Nested(() => AgentVersion, { list: true, about: 'One; in a comparison, the baseline and then the candidate.' })
  versions!: AgentVersion[];

  @Nested(() => Models)
  models!: Models;

  @OneOf(STYLES, { list: true })
  styles!: Style[];

  @Whole()
  repetitions!: number;

  @Whole()
  concurrency!: number;

  @Whole({ about: 'How many conversations the run holds.' })
  total!: number;

  @Mapping()
  labels!: Record<string, string>;

  @Nested(() => Budget, { optional: true })
  budget?: Budget;
}

export const STOP_REASONS = ['cancelled', 'budget', 'fault'] as const;

export class RunStop {
  @OneOf(STOP_REASONS)
  reason!: (typeof STOP_REASONS)[number];

  @Text()
  message!: string;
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
