import { Controller, Get, Query } from '@nestjs/common';
import { ApiOkResponse } from '@nestjs/swagger';
import { DocumentStore, EventLog, streamKey } from '@greenroom/backend';
import { DEFAULT_PAGE_SIZE, PageOf, PageQuery, type Stream } from '@greenroom/contracts';
import { tenantIds } from '@greenroom/tenants';
import { Text, Whole } from '@greenroom/validation';
import { Access } from '../access/access.ts';

class ParkedDelivery {
  @Text()
  tenant!: string;

  @Text({ about: 'The service that kept failing.' })
  consumer!: string;

  @Text({ about: 'With `version`, the event that was set aside.' })
  stream!: string;

  @Whole()
  version!: number;

  @Text()
  error!: string;

  @Text()
  parkedAt!: string;
}

class ParkedDeliveryPage extends PageOf(ParkedDelivery) {}

@Controller('v1')
export class ParkedController {
  constructor(
    private readonly log: EventLog,
    private readonly documents: DocumentStore,
  ) {}

  @Get('parked-deliveries')
  @Access('operator')
  @ApiOkResponse({ type: ParkedDeliveryPage })
  async listParkedDeliveries(
    @Query() { cursor = '', limit = DEFAULT_PAGE_SIZE }: PageQuery,
  ): Promise<ParkedDeliveryPage> {
    const streams = await this.parkedAfter(cursor, limit + 1);
    const page = streams.slice(0, limit);
    const events = await Promise.all(page.map((stream) => this.log.read<'DeliveryParked'>(stream)));
    return {
      items: events.flat().map(({ tenant, data, time }) => ({ tenant, ...data, parkedAt: time })),
      next: streams.length > limit ? streamKey(page.at(-1)!) : undefined,
    };
  }

  private async parkedAfter(cursor: string, count: number): Promise<Stream[]> {
    const tenants = await Array.fromAsync(tenantIds(this.documents));
    const found: Stream[] = [];
    for (const tenant of tenants.sort()) {
      for await (const stream of this.log.allStreams(tenant, 'parked/')) {
        if (streamKey(stream) > cursor && found.push(stream) === count) return found;
      }
    }
    return found;
  }
}
