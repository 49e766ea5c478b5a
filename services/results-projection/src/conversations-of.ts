import type { Conversation } from '@greenroom/contracts';
import { decidingAttempt } from '@greenroom/wording';
import { CONVERSATIONS } from './collections.ts';
import type { ReadModels } from './generations/read-models.ts';

/** False if the run was stopped before the conversation could begin, or come to anything. */
function wasPlayed(conversation: Conversation): boolean {
  const attempt = decidingAttempt(conversation);
  const { outcome, endReason, fault } = attempt?.result ?? {};
  const wasStopped = endReason === 'interrupted' && (fault?.kind === 'stopped' || fault?.stopsRun);
  return attempt !== undefined && !(wasStopped && outcome === 'unresolved');
}

/** The conversations that a run played, a scenario at a time. They are numbered by scenario, so only one page is ever held. */
export async function* conversationsByScenario(
  models: ReadModels,
  runId: string,
): AsyncGenerator<ScenarioConversations> {
  let played: ScenarioConversations | undefined;
  for await (const page of models.all(CONVERSATIONS, `${runId}/`)) {
    for (const conversation of page.filter(wasPlayed)) {
      if (played?.[0].scenarioIndex === conversation.scenarioIndex) played.push(conversation);
      else {
        if (played) yield played;
        played = [conversation];
      }
    }
  }
  if (played) yield played;
}

/** One scenario's conversations. */
export type ScenarioConversations = [Conversation, ...Conversation[]];
