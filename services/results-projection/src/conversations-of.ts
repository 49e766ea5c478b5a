import { listAll, type DocumentStore } from '@greenroom/backend';
import type { Conversation } from '@greenroom/contracts';
import { CONVERSATIONS } from './collections.ts';

/** A run's conversations, a scenario at a time. They are numbered by scenario, so only one page is ever held. */
export async function* conversationsByScenario(
  documents: DocumentStore,
  tenant: string,
  runId: string,
): AsyncGenerator<Played> {
  let played: Played | undefined;
  for await (const page of listAll(documents, tenant, CONVERSATIONS, `${runId}/`)) {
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
export type Played = [Conversation, ...Conversation[]];
