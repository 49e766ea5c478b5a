import { Controller } from '@nestjs/common';
import { MessagePattern } from '@nestjs/microservices';
import { LRUCache } from 'lru-cache';
import { DocumentStore, EventLog } from '@greenroom/backend';
import {
  Histories,
  idOf,
  runStream,
  SNAPSHOTS,
  type Answer,
  type Asked,
  type Rebuilt,
  type Run,
  type Stream,
} from '@greenroom/contracts';
import { Refusal } from '@greenroom/errors';
import { KeyedMutex, Logger, Stopping } from '@greenroom/service-kit';
import { RUNS, SCENARIO_RESULTS } from '../collections.ts';
import { InsightsProjector } from '../insights/insights-projector.ts';
import { copyRun, removeRun } from '../run-documents.ts';
import { RunProjector } from '../run-projector.ts';
import { Generations } from './generations.ts';
import type { ReadModels } from './read-models.ts';

const MAINTAIN_EVERY_MS = 60_000;

/**
 * Folds every run into a new generation while the old one is served, and then switches. Nothing is missed: an event
 * that was committed before the rebuild began is read here, and a later one is folded into both by its own handler.
 * Folding is idempotent, so any process may join a rebuild, or resume one that was interrupted.
 */
@Controller()
export class RebuildController {
  private readonly mutex = new KeyedMutex();
  private readonly maintaining = new Set<string>();
  private readonly maintainedLately = new LRUCache<string, true>({ max: 10_000, ttl: MAINTAIN_EVERY_MS });

  constructor(
    private readonly log: EventLog,
    private readonly documents: DocumentStore,
    private readonly generations: Generations,
    private readonly projector: RunProjector,
    private readonly insights: InsightsProjector,
    private readonly logger: Logger,
    private readonly stopping: Stopping,
  ) {
    generations.onUse = (models, needsRebuild) => void this.maintain(models, needsRebuild);
  }

  @MessagePattern(Histories.rebuild)
  async onRequest({ caller }: Asked<typeof Histories.rebuild>): Answer<typeof Histories.rebuild> {
    // The catalog makes them again from the log when it next needs them.
    await this.documents.remove(caller.tenant, SNAPSHOTS, { prefix: '' });
    return this.rebuild(caller.tenant);
  }

  /** In the background: rebuilds what another release wrote, and finishes or cleans up after a rebuild that crashed. */
  private async maintain(models: ReadModels, needsRebuild: boolean): Promise<void> {
    const { tenant } = models;
    if (this.maintaining.has(tenant) || this.maintainedLately.has(tenant)) return;
    this.maintaining.add(tenant);
    try {
      await (needsRebuild ? this.rebuild(tenant, models.generation + 1) : models.dropEarlierGenerations());
    } catch (error) {
      if (!this.stopping.signal.aborted) this.logger.error({ err: error, tenant }, 'read models could not be rebuilt');
    } finally {
      this.maintaining.delete(tenant);
      this.maintainedLately.set(tenant, true);
    }
  }

  private rebuild(tenant: string, wanted?: number): Promise<Rebuilt> {
    return this.mutex.run(tenant, async () => {
      const rebuilt: Rebuilt = { runs: 0, failed: [] };
      const generation = await this.generations.beginRebuild(tenant, wanted);
      if (generation === undefined) return rebuilt;
      for await (const stream of this.log.allStreams(tenant, 'run/')) {
        if (this.stopping.signal.aborted)
          throw new Refusal('unavailable', 'The server is shutting down. The rebuild goes on after it restarts.');
        const result = await this.generations.use(tenant, (models) => this.refold(models, idOf(stream)));
        if (result === 'folded') rebuilt.runs++;
        if (result === 'failed') rebuilt.failed.push(idOf(stream));
      }
      await this.generations.switchTo(tenant, generation);
      return rebuilt;
    });
  }

  private async refold(current: ReadModels, runId: string): Promise<'folded' | 'failed' | 'erased'> {
    const stream = runStream(current.tenant, runId);
    // Without a next generation, another process has finished this rebuild, and the run is folded already.
    const target = current.next ?? current;
    let run: Run | undefined;
    let failure: unknown;
    try {
      run = await this.projector.catchUp(target, runId);
      if (run.status === 'finished') await this.insights.of(target, runId);
      // A reopened run is in the trends as of its last finish, which a fold to its present end passes over.
      else if (run.firstOutcome) await copyRun(current, target, run, SCENARIO_RESULTS);
    } catch (error) {
      failure = error;
      // The run keeps the documents that it had, so that it neither vanishes nor blocks the others.
      run ??= (await current.get(RUNS, runId))?.value.run;
      if (run) await copyRun(current, target, run);
    }
    // An erasure may have passed through the new generation before these writes reached it.
    if (await this.isErased(stream)) {
      if (run) await removeRun(target, run);
      return 'erased';
    }
    if (!failure) return 'folded';
    if (!this.stopping.signal.aborted) this.logger.error({ err: failure, ...stream }, 'a run could not be rebuilt');
    return 'failed';
  }

  /** The log is asked too, since this process may not have heard of the tombstone yet. */
  private async isErased(run: Stream): Promise<boolean> {
    return this.log.erased.has(run) || !(await this.log.streams(run.tenant, { prefix: run.stream, limit: 1 })).length;
  }
}
