import type { NewEvent, StoredEvent } from '@greenroom/contracts';
import type { Agent } from '@greenroom/definitions';
import { Refusal } from '@greenroom/errors';

export type AgentEventType = 'AgentDrafted' | 'AgentPublished';
export type AgentEvent = NewEvent<AgentEventType>;

interface Published {
  number: number;
  note?: string;
  agent: Agent;
  publishedAt: string;
  publishedBy: string;
}

export interface AgentState {
  draft?: Agent;
  /** The version of the event that wrote the draft. */
  revision: number;
  changedAt: string;
  changedBy: string;
  /** Whether a push wrote it. */
  pushed: boolean;
  /** The suite whose file last wrote a draft. */
  pushedWith?: string;
  versions: Published[];
}

export const initialAgent = (): AgentState => ({
  revision: 0,
  changedAt: '',
  changedBy: '',
  pushed: true,
  versions: [],
});

export type ExistingAgent = AgentState & { draft: Agent };

export function existingAgent(state: AgentState, agentId: string): ExistingAgent {
  if (!state.draft) throw new Refusal('not_found', `There is no agent \`${agentId}\`.`);
  return state as ExistingAgent;
}

export function evolveAgent(state: AgentState, event: StoredEvent<AgentEventType>): AgentState {
  if (event.type === 'AgentDrafted') {
    const { agent: draft, pushed, suiteId: pushedWith = state.pushedWith } = event.data;
    return {
      ...state,
      draft,
      pushed,
      pushedWith,
      revision: event.version,
      changedAt: event.time,
      changedBy: event.actor,
    };
  }
  const version = { ...event.data, agent: state.draft!, publishedAt: event.time, publishedBy: event.actor };
  return { ...state, versions: [...state.versions, version] };
}
