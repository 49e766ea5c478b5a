import { Injectable } from '@nestjs/common';
import {
  DocumentStore,
  EventLog,
  hashOf,
  headOf,
  retryOnConflict,
  streamKey,
  type Collection,
} from '@greenroom/backend';
import { FEED, idOf, OPERATOR_TENANT, type FeedItem, type StoredEvent } from '@greenroom/contracts';
import { Batches } from '@greenroom/service-kit';

export type FedEvent = StoredEvent<'RunStarted' | 'RunFinished' | 'RunErased'>;

/** The ids of the items that are in the feed. */
const ADDED: Collection<true> = 'feed-ids';
const MOST_PER_COMMIT = 100;
const CAUSE = { actor: 'webhooks', causation: 'feed' };

function itemOf(event: FedEvent): FeedItem {
  const { tenant, version, time: timestamp } = event;
  const id = hashOf(`${streamKey(event)}@${version}`);
  if (event.type === 'RunErased')
    return { id, type: 'run.erased', tenantId: event.data.tenant, runId: event.data.runId, timestamp };
  const about = { tenantId: tenant, runId: idOf(event), timestamp, version };
  return event.type === 'RunStarted'
    ? { id, type: 'run.started', ...about }
    : { id, type: 'run.finished', ...about, outcome: event.data.outcome };
}

/**
 * Puts events of all tenants into one stream, each exactly once, so that a version of that stream is a cursor.
 *
 * Deliveries repeat, so an item is appended only if its id is not in the index. A commit is indexed by the next writer,
 * before it looks anything up. So every commit but the last is always indexed, wherever a process died, and a writer
 * that missed a commit fails its append and looks again.
 */
@Injectable()
export class Feed {
  private readonly batches = new Batches<FeedItem[]>((lists) => this.appendAll(lists.flat()));
  /** The version up to which this process knows the feed to be indexed. */
  private indexed = 0;

  constructor(
    private readonly log: EventLog,
    private readonly documents: DocumentStore,
  ) {}

  /** A finish may be delivered before its start, so it brings the start along. */
  async add(event: FedEvent): Promise<void> {
    const start = event.type === 'RunFinished' ? await this.log.read<'RunStarted'>(event, { limit: 1 }) : [];
    await this.batches.add('', [...start, event].map(itemOf));
  }

  private async appendAll(given: FeedItem[]): Promise<void> {
    const items = [...new Map(given.map((item) => [item.id, item])).values()];
    for (let first = 0; first < items.length; first += MOST_PER_COMMIT)
      await retryOnConflict(FEED, () => this.append(items.slice(first, first + MOST_PER_COMMIT)));
  }

  private async append(items: FeedItem[]): Promise<void> {
    const head = headOf(await this.log.last(FEED));
    await this.indexUpTo(head.version);
    const known = await Promise.all(items.map(({ id }) => this.documents.get(OPERATOR_TENANT, ADDED, id)));
    const events = items.filter((_, index) => !known[index]).map((data) => ({ type: 'FeedItemAdded', data }) as const);
    await this.log.append(FEED, head, events, CAUSE);
  }

  private async indexUpTo(version: number): Promise<void> {
    const after = Math.max(this.indexed, version - MOST_PER_COMMIT);
    const events = (await Array.fromAsync(this.log.pages<'FeedItemAdded'>(FEED, after, version))).flat();
    const lastCommit = events.filter(({ commit }) => commit === events.at(-1)?.commit);
    await Promise.all(
      lastCommit.map(({ data }) =>
        this.documents.put(OPERATOR_TENANT, ADDED, { key: data.id, version: 1, value: true }),
      ),
    );
    this.indexed = version;
  }
}
