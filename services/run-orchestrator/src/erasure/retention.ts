import { Injectable, type OnApplicationBootstrap, type OnModuleDestroy } from '@nestjs/common';
import { DocumentStore, EventLog } from '@greenroom/backend';
import { idOf, idPrefixAt, tenantStream, type Caller, type Stream, type TenantEventType } from '@greenroom/contracts';
import { Refusal } from '@greenroom/errors';
import { Aggregates, KeyedMutex, Logger, Stopping } from '@greenroom/service-kit';
import { TENANT_FOLD, tenantIds, type TenantState } from '@greenroom/tenants';
import { Eraser } from './eraser.ts';
import { ReplacedSecrets } from './replaced-secrets.ts';

const DAY_MS = 86_400_000;
const FIRST_SWEEP_MS = 10_000;
const SWEEP_EVERY_MS = 3_600_000;

const callerFor = (tenant: string): Caller => ({ tenant, actor: 'retention', causation: tenantStream(tenant).stream });

/** Erases the runs and chats that are older than their tenant keeps them, and the secrets that nothing needs. */
@Injectable()
export class Retention implements OnApplicationBootstrap, OnModuleDestroy {
  private readonly tenants: Aggregates<TenantState, TenantEventType>;
  private readonly mutex = new KeyedMutex();
  private timer?: NodeJS.Timeout;

  constructor(
    private readonly log: EventLog,
    private readonly documents: DocumentStore,
    private readonly eraser: Eraser,
    private readonly replacedSecrets: ReplacedSecrets,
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
      await this.expire(tenant, 'run/', (run, cutoff) => this.eraseRunIfExpired(run, cutoff));
      await this.expire(tenant, 'chat/', (chat, cutoff) => this.eraseChatIfExpired(chat, cutoff));
      await this.replacedSecrets.sweep(callerFor(tenant)).catch((error: unknown) => {
        // The catalog is down or busy, and the next sweep will do.
        if (!(error instanceof Refusal && error.kind === 'unavailable')) throw error;
      });
    });
  }

  /**
   * A run's or a chat's id begins with the time of its start, so the log's index of stream names is also an index by
   * age. One that started after the cut-off cannot have ended before it, and is never read.
   */
  private async expire(
    tenant: string,
    prefix: string,
    eraseIfExpired: (stream: Stream, cutoff: number) => Promise<void>,
  ): Promise<void> {
    if ((await this.cutoff(tenant)) === undefined) return;
    for await (const stream of this.log.allStreams(tenant, prefix)) {
      // Read for each one, so that correcting a mistaken period stops the erasing at once.
      const cutoff = await this.cutoff(tenant);
      if (cutoff === undefined || stream.stream >= prefix + idPrefixAt(cutoff) || this.stopping.signal.aborted) return;
      await eraseIfExpired(stream, cutoff).catch((error: unknown) => this.report(error, stream));
    }
  }

  private async cutoff(tenant: string): Promise<number | undefined> {
    const { retentionDays } = (await this.tenants.load(tenantStream(tenant))).state.settings;
    return retentionDays ? Date.now() - retentionDays * DAY_MS : undefined;
  }

  private async eraseChatIfExpired(chat: Stream, cutoff: number): Promise<void> {
    const last = await this.log.last(chat);
    if (last && Date.parse(last.time) < cutoff) await this.eraser.eraseChat(callerFor(chat.tenant), chat);
  }

  private async eraseRunIfExpired(run: Stream, cutoff: number): Promise<void> {
    const last = await this.log.last(run);
    if (last?.type !== 'RunFinished' || Date.parse(last.time) >= cutoff) return;
    try {
      await this.eraser.eraseRun(callerFor(run.tenant), idOf(run));
    } catch (error) {
      // Another replica erased it first, or someone has just reopened or forked it.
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
