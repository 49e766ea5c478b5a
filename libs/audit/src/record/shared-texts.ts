import type { EventLog } from '@greenroom/backend';
import { sharedTextStream, type StoredEvent } from '@greenroom/contracts';
import { sharedTextId, sharedTextIdsIn } from '@greenroom/model-requests';
import { Damage } from './damage.ts';

/** The text in a shared text's stream. Its id is its hash, so the seal on a request that names it covers the text too. */
export function checkedText(id: string, events: readonly StoredEvent[]): string {
  const [event] = events;
  if (events.length !== 1 || event?.type !== 'TextShared' || sharedTextId(event.data.text) !== id)
    throw new Damage(`The shared text ${id} is missing, or is not the one that its requests name.`);
  return event.data.text;
}

/** The shared texts that these events of a run name, by id. */
export async function readSharedTexts(log: EventLog, tenant: string, runId: string, events: readonly StoredEvent[]) {
  const read = async (id: string) =>
    [id, checkedText(id, await log.read(sharedTextStream(tenant, runId, id)))] as const;
  return new Map(await Promise.all(sharedTextIdsIn(events).map(read)));
}

/** An export gives each shared text once, after the first attempt that names it. */
export class FirstMentions {
  private readonly mentioned = new Set<string>();

  in(events: readonly StoredEvent[]): string[] {
    const ids = sharedTextIdsIn(events).filter((id) => !this.mentioned.has(id));
    for (const id of ids) this.mentioned.add(id);
    return ids;
  }
}
