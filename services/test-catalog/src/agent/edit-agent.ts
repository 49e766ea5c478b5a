import type { AgentEdit, Publication } from '@greenroom/contracts';
import type { Agent } from '@greenroom/definitions';
import { Refusal } from '@greenroom/errors';
import { refuseStale } from '../revisions.ts';
import { same } from '../same.ts';
import type { AgentEvent, AgentState, ExistingAgent } from './agent-state.ts';

export function createAgent(state: AgentState, agent: Agent): AgentEvent[] {
  if (state.draft) {
    throw new Refusal(
      'already_exists',
      `An agent was already created as \`${agent.name}\`. Edit it, or choose another name.`,
    );
  }
  return [{ type: 'AgentDrafted', data: { agent, pushed: false } }];
}

export function editAgent(state: ExistingAgent, { agent, revision }: AgentEdit): AgentEvent[] {
  refuseStale(state.draft.name, state, revision, state.revision);
  return same(state.draft, agent) ? [] : [{ type: 'AgentDrafted', data: { agent, pushed: false } }];
}

/** Nothing is left to adopt if another process got there first, or if the draft has been edited since. */
export const adoptDraft = ({ proposals }: AgentState, revision: number): AgentEvent[] =>
  proposals.some((one) => one.revision === revision) ? [{ type: 'DraftAdopted', data: { revision } }] : [];

export const hasUnpublishedChanges = ({ draft, published }: AgentState): boolean => !same(draft, published);

export function publish(state: ExistingAgent, { revision = state.revision, note }: Publication): AgentEvent[] {
  refuseStale(state.draft.name, state, revision, state.revision);
  if (!hasUnpublishedChanges(state)) {
    throw new Refusal(
      'conflict',
      `The draft is already published, as version ${state.versions.length}. Edit it first.`,
    );
  }
  return [{ type: 'AgentPublished', data: { number: state.versions.length + 1, note } }];
}
