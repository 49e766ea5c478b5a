import type { Agent, Channel, Models, Sandbox, Suite } from '@greenroom/definitions';
import { Flag, Nested, Text, Whole } from '@greenroom/validation';
import type { AgentVersion, Head } from '../records/run.ts';
import { request } from './request.ts';

/** Where a pushed suite comes from. A push that names no `file` is not checked against the last one. */
export class PushSource {
  @Text({ optional: true, maxLength: 4096, about: "The file's path inside its repository." })
  file?: string;

  @Text({ optional: true, maxLength: 200, about: 'Any text that tells one checkout of a repository from another.' })
  checkout?: string;

  @Text({ optional: true, maxLength: 4096, about: "The suite's earlier file, if that no longer exists." })
  renamedFrom?: string;
}

/** Ids, in the order of the file. */
export class PushedChanges {
  @Text({ list: true, about: 'New, or restored.' })
  added!: string[];

  @Text({ list: true })
  changed!: string[];

  @Text({ list: true, about: 'A scenario is archived, and a criterion removed.' })
  removed!: string[];
}

export class PushedSuite {
  @Text()
  id!: string;

  @Whole()
  revision!: number;

  @Whole({ about: 'Start a run with both revisions to test exactly what was pushed, whatever is edited meanwhile.' })
  agentRevision!: number;

  @Flag({ about: 'False when the suite already was as pushed.' })
  changed!: boolean;

  @Flag()
  agentChanged!: boolean;

  @Flag({ about: 'Whether its name, models, guidance or world changed, or it was created or restored.' })
  settingsChanged!: boolean;

  @Nested(() => PushedChanges)
  scenarios!: PushedChanges;

  @Nested(() => PushedChanges, { about: 'The shared ones.' })
  criteria!: PushedChanges;
}

export const AgentRevision = () =>
  Whole({
    optional: true,
    min: 1,
    about:
      "The agent's draft at this revision. Default: the latest or, with an earlier `revision`, the draft of that time.",
  });

export interface PlanRequest {
  suiteId: string;
  /** The suite at this revision. Default: the latest. */
  revision?: number;
  /** The agent's draft at this revision. Default: the latest or, with an earlier `revision`, the draft of that time. */
  agentRevision?: number;
  /** Scenario ids and group names. With neither, every active scenario; else those that match either. */
  scenarios?: string[];
  groups?: string[];
  /** Of those, only the ones with these ids, which the suite need not still have. */
  among?: string[];
  /** A published version of the agent. Default: its draft. */
  version?: number;
}

/** Asks how the criteria of a run's scenarios have changed since. */
export interface CriteriaRequest {
  suiteId: string;
  planId: string;
  /** The scenarios that are to be rescored. Default: all. */
  scenarios?: string[];
  /** The run's agent, which their checks must fit. */
  agent: Agent;
}

export interface FrozenPlan {
  planId: string;
  plan: Head;
  suiteName: string;
  version: AgentVersion;
  /** The suite's own; the server's default is not filled in. */
  models: Models;
  /** It is no part of the plan, so runs against two copies of one sandbox can be compared. */
  sandbox?: Sandbox;
}

/** What an estimate needs to know of a scenario. Sizes are in characters. */
export interface ScenarioOutline {
  id: string;
  channels: Channel[];
  maxTurns: number;
  scriptLength: number;
  isFullyScripted: boolean;
  judgedCriteria: number;
  /** The persona, objective and facts, and the guidance for the customer. */
  briefSize: number;
  /** The judged criteria's wording, and the guidance for the judge. */
  criteriaSize: number;
}

export interface PlanPreview extends Omit<FrozenPlan, 'planId' | 'plan'> {
  scenarios: ScenarioOutline[];
}

export type PushRequest = Suite & { source?: PushSource };

export const Catalog = {
  pushSuite: request<PushRequest, PushedSuite>('catalog.pushSuite'),
  /** A push that replaces even the edits which the file has not seen, and another file's scenarios. */
  overwriteSuite: request<PushRequest, PushedSuite>('catalog.overwriteSuite'),
  /** The names of the secrets that a draft, a published version, a suite or a point refers to. */
  secretsInUse: request<Record<string, never>, string[]>('catalog.secretsInUse'),
  /** What `freezePlan` would freeze or refuse. It stores nothing. */
  previewPlan: request<PlanRequest, PlanPreview>('catalog.previewPlan'),
  freezePlan: request<PlanRequest, FrozenPlan>('catalog.freezePlan'),
  /** Freezes just the scenarios whose criteria have changed. There is no plan if none has. */
  freezeChanges: request<CriteriaRequest, Pick<FrozenPlan, 'models'> & { planId?: string }>('catalog.freezeChanges'),
};
