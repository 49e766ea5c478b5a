import { extname } from 'node:path';
import { TimeLimitedWorker } from '@greenroom/time-limit';
import { searchWith, type Search } from './match.ts';

const SEARCH_TIME_MS = 2000;
/** RE2's limit on a count, and on the product of nested ones. */
const MOST_REPEATS = 1000;
/** Compiling an instruction costs about as much as trying it on this many characters. */
const COMPILING_STEPS = 100;
const MOST_QUICK_STEPS = 200_000;
const TOO_LONG: Search = { fault: 'The pattern takes too long. Use fewer or smaller counts such as `{1000}`.' };

const worker = new TimeLimitedWorker<[string, string[]], Search>(
  new URL(`regex-worker${extname(import.meta.url)}`, import.meta.url),
);
let slowSearches: Promise<unknown> = Promise.resolve();

/** RE2 takes time in proportion to the text's length times the pattern's, with its counts written out. */
export function stepsAtMost(pattern: string, texts: string[]): number {
  const counts = pattern.matchAll(/(\d{1,4}),?\}/g).map(([, count]) => Math.max(Number(count), 1));
  const repeats = counts.reduce((product, count) => Math.min(product * count, MOST_REPEATS), 1);
  return pattern.length * repeats * texts.reduce((sum, { length }) => sum + length, COMPILING_STEPS);
}

/** Looks for a user's regex. Searches that could be slow take turns on another thread, under a time limit. */
export async function searchTexts(pattern: string, texts: string[]): Promise<Search> {
  if (stepsAtMost(pattern, texts) <= MOST_QUICK_STEPS) return searchWith((await import('re2js')).RE2JS, pattern, texts);
  const search = slowSearches.then(() => worker.run([pattern, texts], SEARCH_TIME_MS));
  slowSearches = search.catch(() => undefined);
  return (await search) ?? TOO_LONG;
}
