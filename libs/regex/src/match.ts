import { LRUCache } from 'lru-cache';
import type { RE2JS } from 're2js';
import type { Problem } from '@greenroom/errors';

export interface Search {
  /** The first text that matches, and where. */
  found?: { index: number; at: number };
  /** Why the pattern could not be used. */
  fault?: string;
}

const compiled = new LRUCache<string, RE2JS>({
  max: 1000,
  maxSize: 200_000,
  sizeCalculation: (regex) => regex.programSize(),
});

export function searchWith(engine: typeof RE2JS, pattern: string, texts: string[]): Search {
  let regex = compiled.get(pattern);
  try {
    if (!regex) compiled.set(pattern, (regex = engine.compile(pattern)));
  } catch (error) {
    return { fault: `${(error as Error).message}. Use RE2 syntax, which has no look-around or back-references.` };
  }
  for (const [index, text] of texts.entries()) {
    const matcher = regex.matcher(text);
    if (matcher.find()) return { found: { index, at: matcher.start() } };
  }
  return {};
}

export const patternFaults = ({ fault }: Search): Problem[] =>
  fault ? [{ code: 'invalid_value', path: [], message: fault }] : [];
