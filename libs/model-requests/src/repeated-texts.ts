import { hash } from 'node:crypto';
import type { BodyPiece } from '@greenroom/contracts';
import { replaceText } from './pieces.ts';

const SHORTEST_SHARED = 120;
/** A shared text costs a commit, so a passage is shared only once its repeats add up to this many characters. */
const WORTH_SHARING = 1000;
const LONGEST_SHARED = 2 ** 21;
const MOST_NEW_PER_REQUEST = 4;
const MOST_KNOWN = 32;
const MOST_COUNTED = 10_000;

/** In JSON text: after an escaped line break, at the start of a field's string value, and at the end of a string. */
const LINE_BOUNDARY = /(?<=\\n|[^\\]":")|(?<!\\)(?="[,}\]])/;

export const sharedTextId = (text: string): string => hash('sha256', text).slice(0, 32);

export interface SharedText {
  id: string;
  text: string;
}

/**
 * Finds the passages that keep coming back in one run's requests, such as instructions, tools and schemas. It learns
 * them from the requests themselves, so it needs to know nothing of any prompt or provider.
 */
export class RepeatedTexts {
  /** The most recently used first. */
  private known: SharedText[] = [];
  /** The hashes of the lines that have been stored as plain text. */
  private readonly lines = new Set<string>();
  /** By a passage's id, how often it was made up wholly of such lines. */
  private readonly repeats = new Map<string, number>();

  /** Replaces the passages that are shared already, and tells `onUse` of each. */
  replaceKnown(pieces: BodyPiece[], onUse: (shared: SharedText) => void): BodyPiece[] {
    const used: SharedText[] = [];
    for (const shared of this.known) {
      pieces = replaceText(pieces, shared.text.length, (text) => {
        const at = text.indexOf(shared.text);
        if (at < 0) return [text];
        if (used.at(-1) !== shared) used.push(shared);
        return [text.slice(0, at), { shared: shared.id }, text.slice(at + shared.text.length)];
      });
    }
    used.forEach(onUse);
    if (used.length) this.known = [...new Set([...used, ...this.known])];
    return pieces;
  }

  /** Remembers the text that is left, and replaces the passages of it that have now been repeated enough. */
  replaceRepeated(pieces: BodyPiece[], onUse: (shared: SharedText) => void): BodyPiece[] {
    let added = 0;
    return replaceText(pieces, SHORTEST_SHARED, (text) => {
      const replaced: BodyPiece[] = [];
      let done = 0;
      for (const [from, to] of this.rangesSeenBefore(text)) {
        if (added === MOST_NEW_PER_REQUEST) break;
        const shared = this.shareIfWorthIt(text.slice(from, to));
        if (!shared) continue;
        added++;
        onUse(shared);
        replaced.push(text.slice(done, from), { shared: shared.id });
        done = to;
      }
      return [...replaced, text.slice(done)];
    });
  }

  private rangesSeenBefore(text: string): [from: number, to: number][] {
    const lines = text.split(LINE_BOUNDARY);
    const hashes = lines.map((line) => hash('sha256', line, 'base64url'));
    const ranges: [from: number, to: number][] = [];
    let at = 0;
    lines.forEach(({ length }, index) => {
      if (this.lines.has(hashes[index]!)) {
        const last = ranges.at(-1);
        if (last?.[1] === at) last[1] += length;
        else ranges.push([at, at + length]);
      }
      at += length;
    });
    if (this.lines.size > MOST_COUNTED) this.lines.clear();
    for (const one of hashes) this.lines.add(one);
    return ranges;
  }

  private shareIfWorthIt(passage: string): SharedText | undefined {
    if (passage.length < SHORTEST_SHARED || passage.length > LONGEST_SHARED) return undefined;
    const id = sharedTextId(passage);
    const repeats = (this.repeats.get(id) ?? 0) + 1;
    if (this.repeats.size > MOST_COUNTED) this.repeats.clear();
    this.repeats.set(id, repeats);
    if (repeats * passage.length < WORTH_SHARING) return undefined;

    // A slice would keep the whole body that it was cut from in memory.
    const shared = { id, text: Buffer.from(passage).toString() };
    let length = 0;
    this.known = [shared, ...this.known.filter((other) => other.id !== id)]
      .slice(0, MOST_KNOWN)
      .filter(({ text }) => (length += text.length) <= LONGEST_SHARED);
    return shared;
  }
}
