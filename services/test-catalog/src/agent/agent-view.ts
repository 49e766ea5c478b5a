import type { AgentSummary, AgentView } from '@greenroom/contracts';
import { specialistsOf, toolsOf } from '@greenroom/definitions';
import type { ExistingAgent } from './agent-state.ts';
import { hasUnpublishedChanges } from './edit-agent.ts';

export const agentSummary = (id: string, state: ExistingAgent): AgentSummary => ({
  id,
  name: state.draft.name,
  type: state.draft.type,
  latestVersion: state.versions.at(-1)?.number,
  hasUnpublishedChanges: hasUnpublishedChanges(state),
});

export function agentView(id: string, state: ExistingAgent): AgentView {
  const { revision, draft, versions } = state;
  return {
    ...agentSummary(id, state),
    revision,
    draft,
    versions: versions
      .map(({ number, note, publishedAt, publishedBy }) => ({ number, note, publishedAt, publishedBy }))
      .reverse(),
    tools: toolsOf(draft),
    specialists: specialistsOf(draft).map((name) => ({ name, tools: toolsOf(draft, name).map((tool) => tool.name) })),
  };
}
