import { Agent } from '@greenroom/definitions';
import { Nested, Text, Whole } from '@greenroom/validation';
import type { Page, PageQuery } from '../page.ts';
import type { AgentVersion } from '../records/run.ts';
import type { AgentSummary, AgentView } from '../views/agent.ts';
import { request } from './request.ts';
import { Edit } from './suites.ts';

export class NewAgent {
  @Nested(() => Agent)
  agent!: Agent;
}

export class AgentEdit extends Edit {
  @Nested(() => Agent)
  agent!: Agent;
}

export class Publication {
  @Whole({ optional: true, min: 1, about: 'Publish only if the draft is still at this revision.' })
  revision?: number;

  @Text({ optional: true, maxLength: 2000 })
  note?: string;
}

type OfAgent = { agentId: string };

export const AgentCatalog = {
  create: request<NewAgent, AgentView>('catalog.createAgent'),
  edit: request<OfAgent & AgentEdit, AgentView>('catalog.editAgent'),
  publish: request<OfAgent & Publication, AgentView>('catalog.publishAgent'),
  get: request<OfAgent, AgentView>('catalog.agent'),
  list: request<PageQuery, Page<AgentSummary>>('catalog.agents'),
  /** A published version, or without a number the draft. */
  version: request<OfAgent & { number?: number }, AgentVersion>('catalog.agentVersion'),
};
