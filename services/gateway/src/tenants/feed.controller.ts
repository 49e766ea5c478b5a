import { Controller, Get, Query } from '@nestjs/common';
import { ApiOkResponse } from '@nestjs/swagger';
import { EventLog, headOf } from '@greenroom/backend';
import { DEFAULT_PAGE_SIZE, FEED, FeedItem, PageQuery, type StoredEvent } from '@greenroom/contracts';
import { Refusal } from '@greenroom/errors';
import { Nested, Text } from '@greenroom/validation';
import { Access } from '../access/access.ts';

class FeedPage {
  @Nested(() => FeedItem, { list: true, about: 'Empty when there is nothing new.' })
  items!: FeedItem[];

  @Text({ about: 'The cursor to ask with next, now or later.' })
  next!: string;
}

const START = '0';

/** It holds the event's hash, so that after a restore from a backup it is refused and does not skip what came since. */
function cursorAfter(event: StoredEvent | undefined): string {
  const { version, hash } = headOf(event);
  return event ? `${version}.${hash.slice(0, 12)}` : START;
}

@Controller('v1/feed')
export class FeedController {
  constructor(private readonly log: EventLog) {}

  @Get()
  @Access('operator')
  @ApiOkResponse({ type: FeedPage })
  async readFeed(@Query() { cursor: given, limit = DEFAULT_PAGE_SIZE }: PageQuery): Promise<FeedPage> {
    const cursor = given || START;
    const after = Number(/^\d{1,9}/.exec(cursor)?.[0] ?? 0);
    const [[last], events] = await Promise.all([
      after ? this.log.read(FEED, { after: after - 1, limit: 1 }) : [],
      this.log.read<'FeedItemAdded'>(FEED, { after, limit }),
    ]);
    if (cursorAfter(last) !== cursor) {
      const cause = 'This feed never gave that cursor, or has since been restored from a backup.';
      throw new Refusal('invalid', `${cause} Read it from the start, and pass over the ids that you have.`);
    }
    return { items: events.map(({ data }) => data), next: cursorAfter(events.at(-1) ?? last) };
  }
}
