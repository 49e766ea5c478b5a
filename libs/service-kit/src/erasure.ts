import { setTimeout } from 'node:timers/promises';
import type { EventLog } from '@greenroom/backend';
import { TOMBSTONES, type StoredEvent } from '@greenroom/contracts';
import type { Logger } from './logger.ts';

/** Anything erased before these was removed long ago, so a new process can meet nothing of it. */
const RECENT_TOMBSTONES = 500;
const RETRY_MS = 1000;
/** Another process may write until it hears of an erasure, or longer if it has stalled. */
const SWEEPS_AFTER_MS = [2000, 60_000];

/** Tells this process's caches and writers what an event of the tombstones' stream has erased. */
export function noteErasure({ erased }: EventLog, { type, data }: StoredEvent): void {
  if (type === 'RunErased' || type === 'TenantErased') erased.add(data);
  if (type !== 'ContentErased') return;
  // A chat's stream is named by its id, as a run's is.
  if (data.subject.kind === 'chat') erased.add({ tenant: data.tenantId, runId: data.subject.chatId });
  else erased.contentCount++;
}

/** Learns of recent erasures, and then of each new one until the signal aborts, whichever process makes it. */
export async function followErasures(log: EventLog, logger: Logger, signal: AbortSignal): Promise<void> {
  let version = Math.max(0, ((await log.last(TOMBSTONES))?.version ?? 0) - RECENT_TOMBSTONES);
  const note = (events: StoredEvent[]) => {
    version += events.length;
    for (const event of events) noteErasure(log, event);
  };
  const follow = async () => {
    while (!signal.aborted) {
      try {
        for await (const events of log.follow(TOMBSTONES, version, signal)) note(events);
      } catch (error) {
        if (!signal.aborted) logger.warn({ err: error }, 'erasures could not be followed');
        await setTimeout(RETRY_MS, undefined, { ref: false });
      }
    }
  };
  note(await log.read(TOMBSTONES, { after: version }));
  void follow();
}

/** Removes what a tombstone names, more than once, to catch the writes that were under way. */
export async function sweepAfter(tombstone: StoredEvent, signal: AbortSignal, remove: () => Promise<void>) {
  for (const delay of SWEEPS_AFTER_MS) {
    const left = Date.parse(tombstone.time) + delay - Date.now();
    await setTimeout(Math.min(Math.max(left, 0), delay), undefined, { signal });
    await remove();
  }
}
