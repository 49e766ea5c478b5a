import type { Turn } from './state.ts';

const IDLE_TURNS = 2;
const FAREWELL =
  /\b(good-?bye|bye|take care(?! of (?!yourself))|have an? (good|great|nice|lovely|wonderful) (day|evening|weekend))\b/i;
const LONGEST_FAREWELL = 60;

/** A text's words alone, so that case and punctuation do not make it new. */
export const wordsOf = (text: string): string =>
  text
    .toLowerCase()
    .replace(/[^\p{L}\p{M}\p{N}]+/gu, ' ')
    .trim();

const isFarewell = (text: string): boolean =>
  text.length <= LONGEST_FAREWELL && !/[?\d]/.test(text) && FAREWELL.test(text);

const wordsSaid = new WeakMap<Turn, { customer: string; agent: string }>();

function said(turn: Turn) {
  let words = wordsSaid.get(turn);
  if (!words) {
    words = { customer: wordsOf(turn.customer?.text ?? ''), agent: wordsOf(turn.agent.join(' ')) };
    wordsSaid.set(turn, words);
  }
  return words;
}

function isIdle(turn: Turn, earlier: Turn[]): boolean {
  if (turn.customer?.status !== 'continue') return false;
  const repeats = (side: 'customer' | 'agent') => earlier.some((other) => said(other)[side] === said(turn)[side]);
  return (
    (isFarewell(turn.customer.text) || repeats('customer')) &&
    (isFarewell(turn.agent.join(' ')) || repeats('agent')) &&
    turn.toolCalls.every((call) => earlier.some((other) => other.toolCalls.includes(call)))
  );
}

/** Whether neither side has said or done anything new in the last turns, which must be complete. */
export function goesInCircles(turns: Turn[]): boolean {
  const first = turns.length - IDLE_TURNS;
  return first > 0 && turns.slice(first).every((turn, i) => isIdle(turn, turns.slice(0, first + i)));
}
