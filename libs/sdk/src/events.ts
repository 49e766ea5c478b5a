import { createParser } from 'eventsource-parser';
import { GreenroomError, type Greenroom, type Schemas } from './client.ts';

export interface FollowOptions {
  /** Start after this event. Default: from the first. */
  after?: number;
  signal?: AbortSignal;
  /** How long to keep trying when the server cannot be reached. Default: two minutes. */
  patienceMs?: number;
}

// The server sends a heartbeat every 15 seconds, so a longer silence means a dead connection.
const SILENCE_MS = 45_000;

type Connect = (init: {
  parseAs: 'stream';
  headers: Record<string, string>;
  signal: AbortSignal;
}) => Promise<{ response: Response }>;

/** A run's events until it has finished, each once and in order, through dropped connections. */
export const runEvents = (client: Greenroom, runId: string, options?: FollowOptions) =>
  follow<Schemas['RunEvent']>(
    (init) => client.GET('/v1/runs/{runId}/events', { params: { path: { runId } }, ...init }),
    options,
  );

/** An attempt's transcript as it grows, until the conversation has ended. */
export const attemptEvents = (client: Greenroom, attemptId: string, options?: FollowOptions) =>
  follow<Schemas['AttemptEvent']>(
    (init) => client.GET('/v1/attempts/{attemptId}/events', { params: { path: { attemptId } }, ...init }),
    options,
  );

async function* follow<T extends { version: number }>(
  connect: Connect,
  options: FollowOptions = {},
): AsyncGenerator<T> {
  const { signal, patienceMs = 120_000 } = options;
  let { after = 0 } = options;
  let waitedMs = 0;
  for (;;) {
    const connection = new AbortController();
    try {
      const { response } = await connect({
        parseAs: 'stream',
        headers: { 'last-event-id': String(after) },
        signal: signal ? AbortSignal.any([signal, connection.signal]) : connection.signal,
      });
      if (response.status === 204 || !response.body) return;
      waitedMs = 0;
      for await (const data of messages(response.body, connection)) {
        const event = JSON.parse(data) as T;
        after = event.version;
        yield event;
      }
    } catch (error) {
      signal?.throwIfAborted();
      if (isPermanent(error) || waitedMs >= patienceMs) throw error;
      const delayMs = Math.min(100 + waitedMs, 3000);
      waitedMs += delayMs;
      await new Promise((resolve) => setTimeout(resolve, delayMs));
    } finally {
      connection.abort();
    }
  }
}

const isPermanent = (error: unknown) => error instanceof GreenroomError && error.status < 500 && error.status !== 429;

async function* messages(body: ReadableStream<Uint8Array>, connection: AbortController): AsyncGenerator<string> {
  const ready: string[] = [];
  const parser = createParser({ onEvent: ({ data }) => ready.push(data) });
  const decoder = new TextDecoder();
  const reader = body.getReader();
  for (;;) {
    const silence = setTimeout(() => connection.abort(), SILENCE_MS);
    const { done, value } = await reader.read().finally(() => clearTimeout(silence));
    if (done) return;
    parser.feed(decoder.decode(value, { stream: true }));
    yield* ready.splice(0);
  }
}
