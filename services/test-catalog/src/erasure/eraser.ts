import { Injectable } from '@nestjs/common';
import { digestOf, tombstoneOf, writeTombstone } from '@greenroom/audit';
import { DocumentStore, EventLog, hashOf, retryOnConflict } from '@greenroom/backend';
import {
  chatStream,
  idOf,
  RUNS_OF_ERASED,
  SNAPSHOTS,
  type Caller,
  type ContentErasure,
  type ErasedSubject,
  type StoredEvent,
} from '@greenroom/contracts';
import { Refusal } from '@greenroom/errors';
import { Secrets } from '@greenroom/secrets';
import { KeyedMutex, noteErasure } from '@greenroom/service-kit';
import { same } from '../same.ts';
import { SUITE_SOURCES } from '../suite/push-source.ts';
import { homeOf, Remains, type Found } from './remains.ts';

const WRITES_AT_ONCE = 500;

const isNothing = ({ removed, blanks }: Found) => !removed.length && !blanks.length;

/**
 * Erases a scenario, suite, agent or chat. A suite's or agent's stream stays, with its events blanked, so its chain and
 * its history hold, and every process learns of the erasure from the event that ends it.
 *
 * The tombstone comes first and that event last, at the version that was searched. An edit that gets in between the two
 * makes the erasure start again, and `finish` does the same after a crash.
 */
@Injectable()
export class Eraser {
  private readonly mutex = new KeyedMutex();

  constructor(
    private readonly log: EventLog,
    private readonly documents: DocumentStore,
    private readonly secrets: Secrets,
    private readonly remains: Remains,
  ) {}

  erase(caller: Caller, subject: ErasedSubject): Promise<ContentErasure> {
    return this.mutex.run(caller.tenant, async () => {
      if (subject.kind === 'agent') await this.remains.refuseIfInUse(caller.tenant, subject.agentId);
      const found = await this.remains.of(caller.tenant, subject);
      if (isNothing(found)) throw new Refusal('not_found', `There is no such ${subject.kind}.`);
      for (const run of found.runs) {
        if ((await this.log.last(run))?.type !== 'RunFinished')
          throw new Refusal('run_unfinished', `Run ${idOf(run)} is using it. Wait for the run, or cancel it first.`);
      }
      const tombstone = await this.eraseAll(caller, subject, found);
      return { ...tombstoneOf(tombstone!), runs: found.runs.map(idOf) };
    });
  }

  /** Completes an erasure that was cut short, and removes what was being written during it. */
  finish({ data, actor, causation }: StoredEvent<'ContentErased'>): Promise<void> {
    const { tenantId: tenant, subject, removed, revision } = data;
    return this.mutex.run(tenant, async () => {
      if (this.log.erased.has({ tenant, stream: '' })) return;
      if (!(await this.isComplete(tenant, subject, revision)))
        await this.eraseAll({ tenant, actor, causation }, subject);
      // A chat's id is never used again, so whatever has its name is left over.
      for (const stream of removed) if (stream.startsWith('chat/')) await this.log.erase(tenant, stream);
      await this.dropSnapshots(tenant, subject);
    });
  }

  private async isComplete(tenant: string, subject: ErasedSubject, revision?: number): Promise<boolean> {
    const home = homeOf(tenant, subject);
    if (!home) return true;
    for await (const page of this.log.pages(home.stream, revision))
      if (page.some(({ type, data }) => same({ type, data }, home.done))) return true;
    return false;
  }

  /** Gives the tombstone, unless nothing was left. */
  private eraseAll(caller: Caller, subject: ErasedSubject, searched?: Found) {
    const { tenant } = caller;
    const home = homeOf(tenant, subject);
    let tombstone: StoredEvent<'ContentErased'> | undefined;
    return retryOnConflict(home?.stream ?? chatStream(tenant, ''), async () => {
      const found = searched ?? (await this.remains.of(tenant, subject));
      searched = undefined;
      if (!isNothing(found)) tombstone = await this.writeTombstone(caller, subject, found);
      await this.remove(tenant, subject, found);
      if (home) await this.log.append(home.stream, found.head, [home.done], caller);
      return tombstone;
    });
  }

  private async writeTombstone(caller: Caller, subject: ErasedSubject, { removed, blanks, head }: Found) {
    const blanked = blanks.map((events) => ({
      stream: events[0]!.stream,
      versions: events.map(({ version }) => version),
      digest: digestOf(events.map(({ line }) => hashOf(line))),
    }));
    const data = { tenantId: caller.tenant, subject, removed, blanked, revision: head.version || undefined };
    const tombstone = await writeTombstone(this.log, this.secrets, caller, { type: 'ContentErased', data });
    noteErasure(this.log, tombstone);
    return tombstone;
  }

  /** The events that refer to a content go before it, so that the suite can be read at every moment. */
  private async remove(tenant: string, subject: ErasedSubject, { removed, blanks, runs }: Found): Promise<void> {
    // A run has its own copy of its agent, and an opened one of its plan too.
    const bereft = subject.kind === 'agent' ? [] : runs.filter(({ signer }) => !signer);
    const isPlanGone = subject.kind === 'suite';
    const mark = { version: isPlanGone ? 2 : 1, value: { isPlanGone } };
    await inBatches(bereft, (batch) =>
      Promise.all(batch.map((run) => this.documents.put(tenant, RUNS_OF_ERASED, { key: idOf(run), ...mark }))),
    );
    for (const events of blanks) await inBatches(events, (batch) => this.log.overwrite(batch));
    await this.dropSnapshots(tenant, subject);
    await inBatches(removed, (batch) => Promise.all(batch.map((prefix) => this.log.erase(tenant, prefix))));
    if (subject.kind === 'suite') await this.documents.remove(tenant, SUITE_SOURCES, { key: subject.suiteId });
  }

  private async dropSnapshots(tenant: string, subject: ErasedSubject): Promise<void> {
    const home = homeOf(tenant, subject);
    if (home) await this.documents.remove(tenant, SNAPSHOTS, { prefix: `${home.stream.stream}/` });
  }
}

async function inBatches<T>(items: T[], write: (batch: T[]) => Promise<unknown>): Promise<void> {
  for (let first = 0; first < items.length; first += WRITES_AT_ONCE)
    await write(items.slice(first, first + WRITES_AT_ONCE));
}
