import type { Conversation } from '@greenroom/contracts';
import { CONVERSATIONS } from './collections.ts';
import type { ReadModels } from './generations/read-models.ts';

/** A run's conversations, a scenario at a time. They are numbered by scenario, so only one page is ever held. */
export async function* conversationsByScenario(
  models: ReadModels,
  runId: string,
): AsyncGenerator<ScenarioConversations> {
  let played: ScenarioConversations | undefined;
  for await (const page of models.all(CONVERSATIONS, `${runId}/`)) {
    for (const conversation of page) {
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
