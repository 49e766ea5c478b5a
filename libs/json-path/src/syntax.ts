// A path is RFC 9535 JSONPath, with or without its `$`. A plain one is read more freely, as a placeholder's is: it may
// be `choices.0.text`, and its keys may hold hyphens and spaces.
import { JSONPathEnvironment, JSONPathError } from 'json-p3';
import { keysOf, pathMistake } from '@greenroom/json';

/** The work for each value that a path visits grows with its length. */
const LONGEST_PATH = 500;
const LEADING_FILTER = /^\$?\[\s*\?/;
const LEADING_KEY = /\.?([^.[\]*'"\s]+)(?=[.[]|$)|\[['"]([^'"\\]*)['"]\]/gy;

const standard = new JSONPathEnvironment();

export const isPlain = (path: string): boolean => pathMistake(path) === undefined;

export const withRoot = (path: string): string =>
  path.startsWith('$') ? path : /^[.[]/.test(path) ? `$${path}` : `$.${path}`;

/** Such a path tests a stream's event itself, as if the event were an item of a list. */
export const isEventTest = (path: string): boolean => LEADING_FILTER.test(path);

/** The keys before a path's first wildcard, index or filter. In a path that has one, they lead to a list. */
export function leadingKeysOf(path: string): string[] {
  if (!isPlain(path))
    return Array.from(withRoot(path).slice(1).matchAll(LEADING_KEY), ([, key, quoted]) => key ?? quoted!);
  const keys = keysOf(path);
  const end = keys.findIndex((key) => /^(\*|\d+)$/.test(key));
  return end < 0 ? keys : keys.slice(0, end);
}

/** Why a path cannot be read, and what to write instead. */
export function pathProblem(path: string): string | undefined {
  if (isPlain(path)) return undefined;
  if (path.length > LONGEST_PATH) return `It has more than ${LONGEST_PATH} characters.`;
  if (/^#?\/|^\{\{|^\$\{/.test(path)) return pathMistake(path);
  try {
    standard.compile(withRoot(path));
    return undefined;
  } catch (error) {
    if (!(error instanceof JSONPathError)) throw error;
    return `It is not RFC 9535 JSONPath: ${error.message}. Write it like \`events[?@.type == 'message'].text\`.`;
  }
}
