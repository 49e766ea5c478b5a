import type { Channel, Models, Suite } from '@greenroom/definitions';
import { Flag, Text, Whole } from '@greenroom/validation';
import type { AgentVersion, Head } from '../records/run.ts';
import { request } from './request.ts';

export class PushedSuite {
  @Text()
  id!: string;

  @Whole()
  revision!: number;

  @Flag({ about: 'False when the suite already was as pushed.' })
  changed!: boolean;
}

export interface PlanRequest {
  suiteId: string;
  /** The suite and the agent's draft as they were after the push that returned this revision. Default: the latest. */
  revision?: number;
  /** Scenario ids and group names. With neither, every active scenario; else those that match either. */
  scenarios?: string[];
  groups?: string[];
  /** A published version of the agent. Default: its draft. */
  version?: number;
}

export interface FrozenPlan {
  planId: string;
  plan: Head;
  suiteName: string;
  version: AgentVersion;
  /** The suite's own; the server's default is not filled in. */
  models: Models;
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

export const Catalog = {
  pushSuite: request<Suite, PushedSuite>('catalog.pushSuite'),
  /** A push that replaces even the edits which the file has not seen. */
  overwriteSuite: request<Suite, PushedSuite>('catalog.overwriteSuite'),
  /** What `freezePlan` would freeze or refuse. It stores nothing. */
  previewPlan: request<PlanRequest, PlanPreview>('catalog.previewPlan'),
  freezePlan: request<PlanRequest, FrozenPlan>('catalog.freezePlan'),
};
