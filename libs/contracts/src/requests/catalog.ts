import { Flag, Text, Whole, type Models, type Suite } from '@greenroom/documents';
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
  /** The suite as of this revision, so that a later push cannot slip in. Default: the latest. */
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

export const Catalog = {
  pushSuite: request<Suite, PushedSuite>('catalog.pushSuite'),
  freezePlan: request<PlanRequest, FrozenPlan>('catalog.freezePlan'),
};
