import { setTimeout } from 'node:timers/promises';
import { body, GreenroomError, type Greenroom, type Schemas } from '@greenroom/sdk';

const POLL_MS = 200;
/** Small, so that many cursors are tried. */
const PAGE = 2;

/** Reads the operator's feed while the faults go on, as a platform would: it keeps its cursor, and asks again. */
export class FeedReader {
  readonly heard: Schemas['FeedItem'][] = [];
  /** Why the feed refused one of its own cursors. */
  refusal?: string;
  private isStopped = false;

  constructor(client: Greenroom) {
    void this.read(client);
  }

  stop(): void {
    this.isStopped = true;
  }

  private async read(client: Greenroom): Promise<void> {
    for (let cursor = ''; !this.isStopped; await setTimeout(POLL_MS)) {
      try {
        const { items, next } = await body(client.GET('/v1/feed', { params: { query: { cursor, limit: PAGE } } }));
        this.heard.push(...items);
        cursor = next;
      } catch (error) {
        if (error instanceof GreenroomError && error.status < 500) this.refusal = error.message;
      }
    }
  }
}
