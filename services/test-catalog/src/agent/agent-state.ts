import type { NewEvent, StoredEvent } from '@greenroom/contracts';
import type { Agent } from '@greenroom/documents';

export type AgentEventType = 'AgentDrafted' | 'AgentPublished';
export type AgentEvent = NewEvent<AgentEventType>;

export interface Published {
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
  /** Whether a push wrote it. */
  pushed: boolean;
  versions: Published[];
}

export const initialAgent = (): AgentState => ({ revision: 0, pushed: true, versions: [] });

export function evolveAgent(state: AgentState, event: StoredEvent<AgentEventType>): AgentState {
  if (event.type === 'AgentDrafted') {
    return { ...state, draft: event.data.agent, revision: event.version, pushed: event.data.pushed };
  }
  const version = { ...event.data, agent: state.draft!, publishedAt: event.time, publishedBy: event.actor };
  return { ...state, versions: [...state.versions, version] };
}
