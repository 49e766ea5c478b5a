import { createHmac } from 'node:crypto';
import type { Collection } from '@greenroom/backend';
import type { Stream } from '@greenroom/contracts';
import type { Secrets } from '@greenroom/secrets';

/** By trace key: the attempt that it stands for. It is needed only for spans that come when no worker holds that. */
export const TRACED_ATTEMPTS: Collection<{ attemptId: string; runId: string }> = 'traced-attempts';

/** One document for each tenant, whose version goes up whenever one of its batches is refused for its size. */
export const REFUSED_BATCHES = { collection: 'refused-batches' as Collection<object>, key: 'too-large' };

const [KEY_DIGITS, TURN_DIGITS, MAC_DIGITS] = [18, 4, 10];

const hex = (number: number) => number.toString(16).padStart(TURN_DIGITS, '0');

/** Only the worker that holds the conversation answers on it. */
export const spansSubject = (traceKey: string): string => `simulator.spans.${traceKey}`;

/** The span id that Greenroom gives as the parent of one request. A turn makes another after each round of tools. */
export const parentIdOf = (traceId: string, round: number): string => traceId.slice(-12) + hex(round);

/** Its last field asks the agent to record the trace, which the default sampler obeys. */
export const traceparentOf = (traceId: string, round: number): string =>
  `00-${traceId}-${parentIdOf(traceId, round)}-01`;

/**
 * A turn's trace id is its conversation's key, its number, and a MAC of those and the tenant. So any gateway can tell
 * whose a span is, and drop all others, with no look-up.
 */
export class TraceIds {
  private readonly macKey: Buffer;

  constructor(secrets: Pick<Secrets, 'keyFor'>) {
    this.macKey = secrets.keyFor('trace ids');
  }

  keyOf({ tenant, stream }: Stream): string {
    return this.mac('key', tenant, stream).slice(0, KEY_DIGITS);
  }

  for(tenant: string, traceKey: string, turn: number): string {
    const start = traceKey + hex(turn);
    return start + this.mac('id', tenant, start).slice(0, MAC_DIGITS);
  }

  /** Nothing, when the trace is not one of this tenant's turns. */
  read(tenant: string, traceId: string): { traceKey: string; turn: number } | undefined {
    const traceKey = traceId.slice(0, KEY_DIGITS);
    const turn = Number.parseInt(traceId.slice(KEY_DIGITS, KEY_DIGITS + TURN_DIGITS), 16);
    return this.for(tenant, traceKey, turn) === traceId ? { traceKey, turn } : undefined;
  }

  private mac(...parts: string[]): string {
    return createHmac('sha256', this.macKey).update(JSON.stringify(parts)).digest('hex');
  }
}
