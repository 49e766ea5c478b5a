import { Injectable, type OnApplicationBootstrap, type OnModuleDestroy } from '@nestjs/common';
import { DocumentStore, EventLog } from '@greenroom/backend';
import { idOf, tenantStream, type TenantEventType } from '@greenroom/contracts';
import { Refusal } from '@greenroom/errors';
import { Aggregates, KeyedMutex, Logger, Stopping } from '@greenroom/service-kit';
import { TENANT_FOLD, tenantIds, type TenantState } from '@greenroom/tenants';
import { Eraser } from './eraser.ts';

const DAY_MS = 86_400_000;
const FIRST_PASS_MS = 10_000;
const PASS_EVERY_MS = 3_600_000;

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
    this.passIn(FIRST_PASS_MS);
  }

  onModuleDestroy(): void {
    clearTimeout(this.timer);
  }

  apply(tenant: string): Promise<void> {
    return this.mutex.run(tenant, async () => {
      if ((await this.cutoff(tenant)) === undefined) return;
      for await (const stream of this.log.allStreams(tenant, 'run/')) {
        // Read for each run, so that mending a mistaken period stops the erasing at once.
        const cutoff = await this.cutoff(tenant);
        if (cutoff === undefined || this.stopping.signal.aborted) return;
        const last = await this.log.last(stream);
        if (last?.type === 'RunFinished' && Date.parse(last.time) < cutoff) await this.erase(tenant, idOf(stream));
      }
    });
  }

  private async cutoff(tenant: string): Promise<number | undefined> {
    const { retentionDays } = (await this.tenants.load(tenantStream(tenant))).state.settings;
    return retentionDays ? Date.now() - retentionDays * DAY_MS : undefined;
  }

  private async erase(tenant: string, runId: string): Promise<void> {
    try {
      await this.eraser.eraseRun({ tenant, actor: 'retention', causation: tenantStream(tenant).stream }, runId);
    } catch (error) {
      // Another replica erased it first, or someone has just reopened it.
      if (!(error instanceof Refusal && ['not_found', 'conflict'].includes(error.kind))) throw error;
    }
  }

  private passIn(delayMs: number): void {
    this.timer = setTimeout(() => void this.pass(), delayMs).unref();
  }

  private async pass(): Promise<void> {
    try {
      for await (const tenant of tenantIds(this.documents)) await this.apply(tenant);
    } catch (error) {
      if (!this.stopping.signal.aborted) this.logger.error({ err: error }, 'retention failed');
    }
    this.passIn(PASS_EVERY_MS);
  }
}
