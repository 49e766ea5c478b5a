import { setTimeout as sleep } from 'node:timers/promises';
import { FaultError, type Fault, type Role } from '@greenroom/contracts';
import type { Pacer } from './pacer.ts';
import { callErrorOfError, type CallError } from './call-error.ts';

/** When a tenth of all requests fail, one call in a billion fails this often. The waits add up to about 3 s. */
const TRIES = 9;
const TRIES_PER_TIMEOUT = 3;
/** Longer than the minute over which providers count requests. */
const PATIENCE_MS = 90_000;

export interface Tries {
  failed: number;
  rateLimited: number;
  /** How long this call has been rate limited while the provider answered no other. */
  starvedMs: number;
}

type Decision = { waitMs: number } | Pick<Fault, 'kind' | 'stopsRun'>;

const backOff = (firstMs: number, longestMs: number, tries: number, jitter: number) =>
  Math.min(longestMs, firstMs * 2 ** (tries - 1)) * (1 - jitter / 2);

/** `tries` counts the error at hand; `jitter` is between 0 and 1. */
export function decideRetry({ kind, retryAfterMs = 0 }: CallError, tries: Tries, jitter: number): Decision {
  switch (kind) {
    case 'fatal':
      return { kind: 'rejected', stopsRun: true };
    case 'rate_limited':
      if (tries.starvedMs + retryAfterMs > PATIENCE_MS) return { kind: 'outage', stopsRun: true };
      return { waitMs: retryAfterMs || backOff(200, 2000, tries.rateLimited, jitter) };
    case 'transient':
    case 'slow':
      if (tries.failed >= TRIES || retryAfterMs > PATIENCE_MS) return { kind: 'outage' };
      return { waitMs: Math.max(retryAfterMs, backOff(40, 1000, tries.failed, jitter)) };
    default:
      return { kind };
  }
}

export interface Retrying {
  role: Role;
  signal?: AbortSignal;
  pacer?: Pacer;
  /** Asked after each failure. True ends the call, whatever the error. */
  isLastTry?: () => boolean;
}

/** The fault in which a call ends. It keeps the last error, for a caller that can ask in another way. */
export class CallFailed extends FaultError {
  constructor(
    fault: Fault,
    readonly callError: CallError,
  ) {
    super(fault);
  }
}

const NAMES: Record<Role, string> = {
  agent: 'the agent',
  customer: "the customer's model",
  judge: "the judge's model",
  tools: 'the model that simulates tools',
};

/**
 * Repeats `attempt` while it throws a `CallError` or an `OutboundError` that is worth another try, and then throws a
 * `FaultError`. An attempt that must not be repeated throws its own `FaultError`, which passes through.
 */
export async function retrying<T>({ role, signal, pacer, isLastTry }: Retrying, attempt: () => Promise<T>): Promise<T> {
  const tries: Tries = { failed: 0, rateLimited: 0, starvedMs: 0 };
  let limitedSince: number | undefined;
  for (let count = 1; ; count++) {
    const turn = pacer?.turn(signal);
    if (turn) await turn;
    if (signal?.aborted) throw new FaultError({ source: role, kind: 'stopped', message: 'The run was stopped.' });
    try {
      const result = await attempt();
      pacer?.answered();
      return result;
    } catch (error) {
      const callError = callErrorOfError(error);
      if (!callError) throw error;
      if (callError.kind === 'rate_limited') {
        pacer?.refused();
        limitedSince ??= performance.now();
        tries.rateLimited++;
        tries.starvedMs = performance.now() - Math.max(limitedSince, pacer?.answeredAt ?? 0);
      } else tries.failed += callError.kind === 'slow' ? TRIES_PER_TIMEOUT : 1;

      const decision = decideRetry(callError, tries, Math.random());
      const message = `The call to ${NAMES[role]} failed${count > 1 ? ` ${count} times` : ''}: ${callError.message}`;
      // Not a `CallFailed`, which a caller may answer by asking in another way.
      if (isLastTry?.())
        throw new FaultError({ source: role, message, ...('kind' in decision ? decision : { kind: 'outage' }) });
      if ('kind' in decision) throw new CallFailed({ source: role, message, ...decision }, callError);
      // A timer may fire a millisecond early. An abort only ends the wait: the next round reports it.
      await sleep(decision.waitMs + 1, undefined, { signal }).catch(() => {});
    }
  }
}
