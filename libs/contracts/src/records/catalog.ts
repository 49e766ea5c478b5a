import type { Channel } from '@greenroom/definitions';
import { Nested, Text, Whole } from '@greenroom/validation';
import { AgentVersion, Head } from './run.ts';

/** An agent version and a plan, kept for comparing later versions with. It never changes. */
export class PointDefinition {
  @Text()
  name!: string;

  @Text()
  planId!: string;

  @Nested(() => Head)
  plan!: Head;

  @Whole()
  scenarioCount!: number;

  @Nested(() => AgentVersion)
  version!: AgentVersion;
}

/** Names one stored version of one of a suite's scenarios. */
export interface ContentReference {
  scenarioId: string;
  contentId: string;
}

/** A scenario in a plan: its content, and what the suite and the defaults added to that when the plan was frozen. */
export interface PlanEntry extends ContentReference {
  group?: string;
  maxTurns: number;
  channels: Channel[];
  /** The places, among the plan's shared criteria, of those that apply. */
  shared: number[];
}
