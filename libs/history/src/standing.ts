import type { ConversationStanding, ScenarioSide } from '@greenroom/contracts';

/** How some conversations came out, and which to look at first. One that is still undecided counts as unresolved. */
export function standingOf(conversations: readonly Pick<ConversationStanding, 'index' | 'outcome'>[]): ScenarioSide {
  const counts = { passed: 0, failed: 0, unresolved: 0 };
  for (const { outcome = 'unresolved' } of conversations) counts[outcome]++;
  const worst =
    conversations.find(({ outcome }) => outcome === 'failed') ??
    conversations.find(({ outcome }) => outcome !== 'passed') ??
    conversations[0];
  return { counts, index: worst?.index ?? 0 };
}
