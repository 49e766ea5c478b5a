import type { AttemptEvent } from '@greenroom/connectors';
import type { AttemptEventType, EventData, Fault, Fork, StoredEvent } from '@greenroom/contracts';

/** A customer message that a fork fixes in advance. */
export type PresetMessage = Pick<EventData['CustomerSpoke'], 'text' | 'status'>;

/** What a fork takes from its original. */
export interface ForkStart {
  /** Recorded at the start, as if they had just happened. */
  copied: AttemptEvent[];
  /** By turn, from the first. */
  presets: PresetMessage[];
  /** Why the fork cannot be played. */
  fault?: Fault;
}

const ERASED: Fault = {
  source: 'greenroom',
  kind: 'rejected',
  message: 'The attempt that was forked has been erased.',
};

export function forkStartOf(
  { turn, message, recorded, copiesEarlierTurns }: Fork,
  original: readonly StoredEvent<AttemptEventType>[],
): ForkStart {
  if (!original.length) return { copied: [], presets: [], fault: ERASED };
  const said = original.flatMap(({ type, data }) =>
    type === 'CustomerSpoke' ? { text: data.text, status: data.status } : [],
  );
  const presets = recorded ? said : said.slice(0, turn);
  if (message !== undefined) presets[turn - 1] = { text: message, status: 'scripted' };

  const earlier = original.filter(({ data }) => copiesEarlierTurns && 'turn' in data && data.turn < turn);
  // Their requests were sent and their tokens spent by the original, and count there alone.
  const copied = earlier.map(
    ({ type, data }) => ({ type, data: { ...data, tokens: undefined, requests: undefined } }) as AttemptEvent,
  );
  return { copied, presets };
}
