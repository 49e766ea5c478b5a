import type { BodyPiece } from '@greenroom/contracts';

/** A reference to a shorter range would be no smaller than the text itself. */
const SHORTEST_RANGE = 16;
const PROBE_LENGTH = 64;

/** A stretch of the new body that the previous body has too. */
interface Match {
  at: number;
  atInPrevious: number;
  length: number;
}

/**
 * Writes a body as ranges of the previous one and the text that is new. A conversation's next request keeps the start
 * and the end of the one before. If its system message or its tools have changed, the dialogue is found in the middle.
 */
export function matchPrevious(body: string, previous: string): BodyPiece[] {
  const shorter = Math.min(body.length, previous.length);
  const start = sameAhead(body, 0, previous, 0, shorter);
  const end = sameBehind(body, body.length, previous, previous.length, shorter - start);
  const middle = matchWithin(body.slice(start, body.length - end), previous.slice(start, previous.length - end));
  const matches: Match[] = [
    { at: 0, atInPrevious: 0, length: start },
    { at: start + middle.at, atInPrevious: start + middle.atInPrevious, length: middle.length },
    { at: body.length - end, atInPrevious: previous.length - end, length: end },
  ];

  const pieces: BodyPiece[] = [];
  let done = 0;
  for (const { at, atInPrevious, length } of matches) {
    // Half of a surrogate pair is not valid Unicode, so no piece of text may start or end inside one.
    const from = at + Number(isLowSurrogate(body, at));
    const to = at + length - Number(isLowSurrogate(body, at + length));
    if (to - from < SHORTEST_RANGE) continue;
    if (from > done) pieces.push(body.slice(done, from));
    pieces.push([atInPrevious + from - at, atInPrevious + to - at]);
    done = to;
  }
  if (done < body.length) pieces.push(body.slice(done));
  return pieces;
}

const isLowSurrogate = (text: string, at: number): boolean => (text.charCodeAt(at) & 0xfc00) === 0xdc00;

/** Looks in the body for a few short samples of the previous text, and keeps the one that extends the furthest. */
function matchWithin(body: string, previous: string): Match {
  let best: Match = { at: 0, atInPrevious: 0, length: 0 };
  for (const sample of samplePlaces(previous.length)) {
    if (sample >= best.atInPrevious && sample < best.atInPrevious + best.length) continue;
    const found = body.indexOf(previous.slice(sample, sample + PROBE_LENGTH));
    if (found < 0) continue;
    const behind = sameBehind(body, found, previous, sample, Math.min(found, sample));
    const ahead = sameAhead(body, found, previous, sample, Math.min(body.length - found, previous.length - sample));
    if (behind + ahead > best.length)
      best = { at: found - behind, atInPrevious: sample - behind, length: behind + ahead };
  }
  return best;
}

/** Evenly spread, so a match that takes an eighth of the text is always sampled. */
function samplePlaces(length: number): number[] {
  const places: number[] = [];
  const stride = Math.max(PROBE_LENGTH, Math.floor(length / 16));
  for (let place = 0; place + PROBE_LENGTH <= length; place += stride) places.push(place);
  return places;
}

const sameAhead = (a: string, inA: number, b: string, inB: number, most: number): number =>
  longestSame(most, (from, to) => a.slice(inA + from, inA + to) === b.slice(inB + from, inB + to));

const sameBehind = (a: string, inA: number, b: string, inB: number, most: number): number =>
  longestSame(most, (from, to) => a.slice(inA - to, inA - from) === b.slice(inB - to, inB - from));

/** A binary search, since comparing slices is many times faster than comparing one character at a time. */
function longestSame(most: number, isSame: (from: number, to: number) => boolean): number {
  let length = 0;
  for (let limit = most; length < limit;) {
    const next = (length + limit + 1) >>> 1;
    if (isSame(length, next)) length = next;
    else limit = next - 1;
  }
  return length;
}
