import { Controller } from '@nestjs/common';
import { MessagePattern } from '@nestjs/microservices';
import { DocumentStore, EventLog } from '@greenroom/backend';
import { Histories, idOf, type Answer, type Asked, type Rebuilt } from '@greenroom/contracts';
import { Refusal } from '@greenroom/errors';
import { KeyedMutex, Logger } from '@greenroom/service-kit';
import { READ_MODELS } from './collections.ts';
import { InsightsProjector } from './insights/insights-projector.ts';

/** A run that finished less long ago than this may still be on its way into the read models. */
const SETTLING_MS = 60_000;

@Controller()
export class RebuildController {
  private readonly mutex = new KeyedMutex();

  constructor(
    private readonly log: EventLog,
    private readonly documents: DocumentStore,
    private readonly insights: InsightsProjector,
    private readonly logger: Logger,
  ) {}

  @MessagePattern(Histories.rebuild)
  rebuild({ caller: { tenant } }: Asked<typeof Histories.rebuild>): Answer<typeof Histories.rebuild> {
    return this.mutex.run(tenant, async () => {
      await this.awaitQuiet(tenant);
      for (const collection of READ_MODELS) await this.documents.remove(tenant, collection, { prefix: '' });
      return this.refold(tenant);
    });
  }

  /** One run that cannot be folded must not keep the others out of the listings. */
  private async refold(tenant: string): Promise<Rebuilt> {
    const rebuilt: Rebuilt = { runs: 0, failed: [] };
    for await (const stream of this.log.allStreams(tenant, 'run/')) {
      try {
        await this.insights.of(tenant, idOf(stream));
        rebuilt.runs++;
      } catch (error) {
        this.logger.error({ err: error, ...stream }, 'a run could not be rebuilt');
        rebuilt.failed.push(idOf(stream));
      }
    }
    return rebuilt;
  }

  /** A projector that is at work during the drop would build on rows that are gone. */
  private async awaitQuiet(tenant: string): Promise<void> {
    for await (const stream of this.log.allStreams(tenant, 'run/')) {
      const last = await this.log.last(stream);
      if (last && last.type !== 'RunFinished')
        throw new Refusal(
          'run_unfinished',
          `Run ${idOf(stream)} has not finished. Wait for it, resume it or cancel it first.`,
        );
      if (last && Date.now() - Date.parse(last.time) < SETTLING_MS) await this.insights.of(tenant, idOf(stream));
    }
  }
}
