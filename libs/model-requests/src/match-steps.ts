import type { BodyPiece } from '@greenroom/contracts';
import { escaped, replaceText, textOfStep, type StepEvent } from './pieces.ts';

/** A reference to a shorter text would be no smaller than the text itself. */
const SHORTEST_STEP = 24;
/** Bounds the work for a prompt that rewrites the steps, or leaves the earlier ones out. */
const MOST_MISSES = 12;

/** Replaces the words of the attempt's steps, which its events hold already, by their step numbers. */
export const matchSteps = (pieces: BodyPiece[], events: readonly StepEvent[]): BodyPiece[] =>
  replaceText(pieces, SHORTEST_STEP, (text) => stepsIn(text, events));

/** Works backwards, since a prompt gives steps in order and what is new in it are the latest. */
function stepsIn(text: string, events: readonly StepEvent[]): BodyPiece[] {
  const backwards: BodyPiece[] = [];
  let rest = text;
  for (let step = events.length, misses = 0; step > 0 && misses < MOST_MISSES; step--) {
    const said = textOfStep(events[step - 1]) ?? '';
    const words = said.length >= SHORTEST_STEP && said.length <= rest.length ? escaped(said) : '';
    const at = words ? lastPlaceOf(words, rest) : -1;
    if (at < 0) {
      misses++;
      continue;
    }
    backwards.push(rest.slice(at + words.length), { step });
    rest = rest.slice(0, at);
    misses = 0;
  }
  backwards.push(rest);
  return backwards.reverse();
}

/** Searches for the last few characters only: `lastIndexOf` can take quadratic time over a long, repetitive text. */
function lastPlaceOf(words: string, text: string): number {
  const at = text.lastIndexOf(words.slice(-SHORTEST_STEP)) + SHORTEST_STEP - words.length;
  return at >= 0 && text.slice(at, at + words.length) === words ? at : -1;
}
