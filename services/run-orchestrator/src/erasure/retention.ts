import { Injectable, type OnApplicationBootstrap, type OnModuleDestroy } from '@nestjs/common';
import { DocumentStore, EventLog } from '@greenroom/backend';
import { idOf, idPrefixAt, runStream, tenantStream, type Stream, type TenantEventType } from '@greenroom/contracts';
import { Refusal } from '@greenroom/errors';
import { Aggregates, KeyedMutex, Logger, Stopping } from '@greenroom/service-kit';
import { TENANT_FOLD, tenantIds, type TenantState } from '@greenroom/tenants';
import { Eraser } from './eraser.ts';

const DAY_MS = 86_400_000;
const FIRST_SWEEP_MS = 10_000;
const SWEEP_EVERY_MS = 3_600_000;

/** Erases the runs that finished longer ago than their tenant keeps them. */
@Injectable()
export class Retention implements OnApplicationBootstrap, OnModuleDestroy {
  private readonly tenants: Aggregates<TenantState, TenantEventType>;
  private readonly mutex = new KeyedMutex();
  private timer?: NodeJS.Timeout;

  constructor(
    private readonly log: EventLog,
    private readonly documents: DocumentStore,
    private readonly eraser: Eraser,
    private readonly logger: Logger,
    private readonly stopping: Stopping,
  ) {
    this.tenants = new Aggregates(log, TENANT_FOLD);
  }

  onApplicationBootstrap(): void {
    this.sweepIn(FIRST_SWEEP_MS);
  }

  onModuleDestroy(): void {
    clearTimeout(this.timer);
  }

  /** Applies each tenant's period. One tenant's error is logged, and the others are still swept. */
  async sweep(): Promise<void> {
    for await (const tenant of tenantIds(this.documents)) {
      await this.apply(tenant).catch((error: unknown) => this.report(error, { tenant }));
    }
  }

  apply(tenant: string): Promise<void> {
    return this.mutex.run(tenant, async () => {
      const firstCutoff = await this.cutoff(tenant);
      if (firstCutoff === undefined) return;
      for await (const stream of this.runsStartedBefore(tenant, firstCutoff)) {
        // Read for each run, so that correcting a mistaken period stops the erasing at once.
        const cutoff = await this.cutoff(tenant);
        if (cutoff === undefined || this.stopping.signal.aborted) return;
        await this.eraseIfExpired(stream, cutoff).catch((error: unknown) => this.report(error, stream));
      }
    });
  }

  /**
   * A run's id begins with the time of its start, so the log's index of stream names is also an index by age. A run
   * that started after the cut-off cannot have finished before it, and is never read.
   */
  private async *runsStartedBefore(tenant: string, time: number): AsyncGenerator<Stream> {
    const end = runStream(tenant, idPrefixAt(time)).stream;
    for await (const run of this.log.allStreams(tenant, 'run/')) {
      if (run.stream >= end) return;
      yield run;
    }
  }

  private async cutoff(tenant: string): Promise<number | undefined> {
    const { retentionDays } = (await this.tenants.load(tenantStream(tenant))).state.settings;
    return retentionDays ? Date.now() - retentionDays * DAY_MS : undefined;
  }

  private async eraseIfExpired(run: Stream, cutoff: number): Promise<void> {
    const last = await this.log.last(run);
    if (last?.type !== 'RunFinished' || Date.parse(last.time) >= cutoff) return;
    const { tenant } = run;
    try {
      await this.eraser.eraseRun({ tenant, actor: 'retention', causation: tenantStream(tenant).stream }, idOf(run));
    } catch (error) {
      // Another replica erased it first, or someone has just reopened it.
      if (!(error instanceof Refusal && ['not_found', 'conflict'].includes(error.kind))) throw error;
    }
  }

  private sweepIn(delayMs: number): void {
    const sweepAndRepeat = async () => {
      await this.sweep().catch((error: unknown) => this.report(error));
      this.sweepIn(SWEEP_EVERY_MS);
    };
    this.timer = setTimeout(() => void sweepAndRepeat(), delayMs).unref();
  }

  private report(error: unknown, where?: Partial<Stream>): void {
    if (!this.stopping.signal.aborted) this.logger.error({ err: error, ...where }, 'retention failed');
  }
}
