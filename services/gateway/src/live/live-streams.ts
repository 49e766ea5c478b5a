import { once } from 'node:events';
import type { ServerResponse } from 'node:http';
import { Injectable } from '@nestjs/common';
import type { FastifyReply } from 'fastify';
import { EventLog, streamKey } from '@greenroom/backend';
import type { StoredEvent, Stream } from '@greenroom/contracts';
import { Refusal } from '@greenroom/errors';
import { Logger } from '@greenroom/service-kit';
import { framesOf, type Feed } from './feed.ts';
import { Tail } from './tail.ts';

const HEARTBEAT_MS = 15_000;
const SLOW_READER_MS = 30_000;
const EVENTS_PER_WRITE = 200;
const FEW_EVENTS = 8;

/**
 * Serves streams of the log as server-sent events. The id is the stream's version, so any gateway can resume any
 * reader.
 * Nothing is queued for a reader: it is sent its next events from the log once it has taken the last.
 */
@Injectable()
export class LiveStreams {
  private readonly tails = new Map<string, Tail>();

  constructor(
    private readonly log: EventLog,
    private readonly logger: Logger,
  ) {}

  async serve(reply: FastifyReply, stream: Stream, feed: Feed): Promise<void> {
    const last = await this.lastOf(stream);
    const after = resumePoint(reply.request.headers['last-event-id'], last?.version ?? 0);
    // 204 is what tells an EventSource not to connect again.
    if (last && feed.endsAt.includes(last.type) && after === last.version) return reply.status(204).send();

    const response = reply.hijack().raw;
    if (response.destroyed) return;
    for (const [name, value] of Object.entries(reply.getHeaders())) response.setHeader(name, value ?? '');
    response.writeHead(200, {
      'content-type': 'text/event-stream',
      'cache-control': 'no-store',
      'x-accel-buffering': 'no',
    });
    response.flushHeaders();

    const gone = new AbortController();
    response.once('close', () => gone.abort());
    const heartbeat = setInterval(() => response.writableNeedDrain || response.write(':\n\n'), HEARTBEAT_MS);
    try {
      for await (const bytes of this.frames(stream, feed, after, last, gone.signal))
        await write(response, bytes, gone.signal);
      response.end();
    } catch (error) {
      if (!gone.signal.aborted) this.logger.warn({ err: error, ...stream }, 'dropped an event stream');
      response.destroy();
    } finally {
      clearInterval(heartbeat);
    }
  }

  /**
   * Hundreds of clients may connect at once. The backend batches range reads into one query, but not calls to `last`.
   */
  private async lastOf(stream: Stream): Promise<StoredEvent | undefined> {
    const first = await this.log.read(stream, { limit: FEW_EVENTS });
    return first.length < FEW_EVENTS ? first.at(-1) : this.log.last(stream);
  }

  private async *frames(stream: Stream, feed: Feed, from: number, seen: StoredEvent | undefined, signal: AbortSignal) {
    const key = streamKey(stream);
    const shared = this.tails.get(key);
    const tail = shared && !shared.failed ? shared : new Tail(this.log, stream, feed, seen);
    this.tails.set(key, tail);
    tail.watchers++;
    try {
      for (let after = from; !tail.failed;) {
        const last = (tail.last?.version ?? 0) > (seen?.version ?? 0) ? tail.last : seen;
        if (after < (last?.version ?? 0)) {
          const frames = tail.latest?.after === after ? tail.latest : await this.read(stream, feed, after);
          after = frames.until;
          yield frames.bytes;
        } else if (last && feed.endsAt.includes(last.type) && after === last.version) return;
        else await once(tail, 'grown', { signal });
      }
      throw new Error('The log could not be followed.');
    } finally {
      if (--tail.watchers === 0) {
        tail.close();
        if (this.tails.get(key) === tail) this.tails.delete(key);
      }
    }
  }

  private async read(stream: Stream, feed: Feed, after: number) {
    const events = await this.log.read(stream, { after, limit: EVENTS_PER_WRITE });
    if (events[0]?.version !== after + 1) throw new Error('The stream was erased.');
    return framesOf(feed, after, events);
  }
}

function resumePoint(lastEventId: string | string[] | undefined, head: number): number {
  const after = Number(lastEventId ?? 0);
  if (Number.isInteger(after) && after >= 0 && after <= head) return after;
  throw new Refusal('invalid', `Last-Event-ID must be the id of an event of this stream, 0 to ${head}.`);
}

async function write(response: ServerResponse, bytes: Buffer, gone: AbortSignal): Promise<void> {
  if (response.write(bytes)) return;
  const tooSlow = setTimeout(() => response.destroy(), SLOW_READER_MS);
  await once(response, 'drain', { signal: gone }).finally(() => clearTimeout(tooSlow));
}
