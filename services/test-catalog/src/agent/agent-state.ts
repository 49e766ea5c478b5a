import type { NewEvent, StoredEvent } from '@greenroom/contracts';
import type { Agent } from '@greenroom/definitions';
import { Refusal } from '@greenroom/errors';
import type { Changed } from '../revisions.ts';

export type AgentEventType =
  'AgentDrafted' | 'DraftProposed' | 'DraftAdopted' | 'AgentPublished' | 'AgentErased' | 'EventErased';
export type AgentEvent = NewEvent<AgentEventType>;

interface Published {
  number: number;
  note?: string;
  /** The revision of the draft that was published. */
  revision: number;
  publishedAt: string;
  publishedBy: string;
}

/** A draft that takes effect only if its push commits to the suite's stream. */
export interface Proposal extends Changed {
  draft: Agent;
  suiteId: string;
  /** Where in the suite's stream that commit pins it. */
  suiteRevision: number;
  causation: string;
}

/** Its `revision` is the version of the event that holds the draft. */
export interface AgentState extends Changed {
  draft?: Agent;
  /** Whether a push wrote the draft. */
  pushed: boolean;
  /** The suite whose file last wrote a draft. */
  pushedWith?: string;
  /** Those made since the draft was written, oldest first. */
  proposals: Proposal[];
  versions: Published[];
  /** The latest of the versions. */
  published?: Agent;
}

export const initialAgent = (): AgentState => ({
  revision: 0,
  changedAt: '',
  changedBy: '',
  pushed: true,
  proposals: [],
  versions: [],
});

export type ExistingAgent = AgentState & { draft: Agent };

export function existingAgent(state: AgentState, agentId: string): ExistingAgent {
  if (!state.draft) throw new Refusal('not_found', `There is no agent \`${agentId}\`.`);
  return state as ExistingAgent;
}

export function evolveAgent(state: AgentState, event: StoredEvent<AgentEventType>): AgentState {
  const change = { revision: event.version, changedAt: event.time, changedBy: event.actor };
  switch (event.type) {
    case 'AgentErased':
    case 'EventErased':
      return initialAgent();
    case 'AgentDrafted': {
      const { agent: draft, pushed, suiteId: pushedWith = state.pushedWith } = event.data;
      return { ...state, ...change, draft, pushed, pushedWith, proposals: [] };
    }
    case 'DraftProposed': {
      const { agent: draft, suiteId, suiteRevision } = event.data;
      const proposal = { ...change, draft, suiteId, suiteRevision, causation: event.causation };
      return { ...state, proposals: [...state.proposals, proposal] };
    }
    case 'DraftAdopted': {
      const { revision } = event.data;
      const proposal = state.proposals.find((one) => one.revision === revision);
      // An erasure that is under way has taken it.
      if (!proposal) return state;
      const { draft, suiteId, changedAt, changedBy } = proposal;
      const proposals = state.proposals.filter((one) => one.revision > revision);
      return { ...state, revision, changedAt, changedBy, draft, pushed: true, pushedWith: suiteId, proposals };
    }
    case 'AgentPublished': {
      const version = { ...event.data, revision: state.revision, publishedAt: event.time, publishedBy: event.actor };
      return { ...state, versions: [...state.versions, version], published: state.draft };
    }
  }
}
