import { Injectable } from '@nestjs/common';
import { DocumentStore, EventLog, type Collection } from '@greenroom/backend';
import { tenantStream } from '@greenroom/contracts';
import { Refusal } from '@greenroom/errors';
import { PROJECTOR_VERSION, RUNS } from '../collections.ts';
import { ReadModels } from './read-models.ts';

interface Generation {
  number: number;
  /** The projector version that wrote all of it. Absent if several did, or one from before there were versions. */
  projector?: number;
}

interface Pointer {
  /** The generation that queries are answered from. */
  current: Generation;
  /** The one that a rebuild is filling. */
  next?: Generation;
}

export const POINTERS: Collection<Pointer> = 'generations';
export const POINTER_KEY = 'read-models';

const isSame = (a: Pointer, b: Pointer) => a.current.number === b.current.number && a.next?.number === b.next?.number;

const isByAnotherProjector = (generation?: Generation) =>
  (generation?.projector ?? PROJECTOR_VERSION) !== PROJECTOR_VERSION;

const sharedWithThisProjector = (generation: Generation): Generation =>
  isByAnotherProjector(generation) ? { number: generation.number } : generation;

/**
 * Says which generation of a tenant's read models is in use. One document holds that, so every process sees a switch
 * at the same moment, and none needs a lock.
 */
@Injectable()
export class Generations {
  /** Called whenever a tenant's read models are used. */
  onUse?: (models: ReadModels, needsRebuild: boolean) => void;

  constructor(
    private readonly log: EventLog,
    private readonly documents: DocumentStore,
  ) {}

  /**
   * Does the work on the current generation. If a rebuild began or ended meanwhile, the work may have missed the new
   * generation or read a half-dropped one, so it is done again. It must therefore be safe to repeat.
   */
  async use<T>(tenant: string, work: (models: ReadModels) => Promise<T>): Promise<T> {
    for (let before = await this.read(tenant); ;) {
      const models = this.open(tenant, before);
      this.onUse?.(models, before.next !== undefined || before.current.projector !== PROJECTOR_VERSION);
      const [result] = await Promise.allSettled([work(models)]);
      const after = await this.read(tenant);
      if (isSame(before, after)) {
        if (result.status === 'rejected') throw result.reason;
        return result.value;
      }
      // The work may have written to its generation after that was dropped.
      if (after.current.number !== before.current.number) await this.open(tenant, after).dropEarlierGenerations();
      before = after;
    }
  }

  /**
   * Gives the number of the generation to fill: a new one, or the one that an unfinished rebuild began. It gives nothing
   * if the `wanted` generation has been reached already.
   */
  async beginRebuild(tenant: string, wanted = Infinity): Promise<number | undefined> {
    const { next } = await this.update(tenant, (pointer) => {
      const { current } = pointer;
      if (pointer.next || current.number >= wanted) return pointer;
      return { current, next: { number: current.number + 1, projector: PROJECTOR_VERSION } };
    });
    return next?.number;
  }

  /** Makes a filled generation the current one, unless another process already has, and drops the old one. */
  async switchTo(tenant: string, generation: number): Promise<void> {
    const switched = await this.update(tenant, (pointer) =>
      pointer.next?.number === generation ? { current: pointer.next } : pointer,
    );
    await this.open(tenant, switched).dropEarlierGenerations();
  }

  private open(tenant: string, { current, next }: Pointer): ReadModels {
    const following = next && new ReadModels(this.documents, tenant, next.number);
    return new ReadModels(this.documents, tenant, current.number, following);
  }

  /**
   * During a rolling upgrade or after a rollback, two projector versions write to one generation. It then loses its
   * version, so that whichever release remains rebuilds it.
   */
  private read(tenant: string): Promise<Pointer> {
    return this.update(tenant, (pointer) => {
      const { current, next } = pointer;
      if (![current, next].some(isByAnotherProjector)) return pointer;
      return { current: sharedWithThisProjector(current), next: next && sharedWithThisProjector(next) };
    });
  }

  private update(tenant: string, edit: (pointer: Pointer) => Pointer): Promise<Pointer> {
    return this.documents.update(tenant, POINTERS, POINTER_KEY, async (stored) =>
      edit(stored ?? (await this.firstPointer(tenant))),
    );
  }

  private async firstPointer(tenant: string): Promise<Pointer> {
    if (this.log.erased.has(tenantStream(tenant))) throw new Refusal('not_found', 'There is no such tenant.');
    const [older] = await this.documents.list(tenant, RUNS, { limit: 1 });
    return { current: { number: 0, projector: older ? undefined : PROJECTOR_VERSION } };
  }
}
