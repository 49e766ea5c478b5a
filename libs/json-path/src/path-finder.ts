import { FunctionExpressionType, JSONPathEnvironment, type FilterFunction, type JSONPathQuery } from 'json-p3';
import { LRUCache } from 'lru-cache';
import type { RE2JS } from 're2js';
import { isObject, keysOf, MAX_DEPTH, type Json, type JsonObject } from '@greenroom/json';
import { searchWith, stepsAtMost } from '@greenroom/regex';
import { isEventTest, isPlain, withRoot } from './syntax.ts';

/** A step is about one look at a value. This is enough to filter a list of 50,000 items. */
const MOST_STEPS = 600_000;
const LEVELS_PER_STEP = 8;
const CHARACTERS_PER_STEP = 64;
const REGEX_STEPS_PER_STEP = 10;
/** Unless it is in a class, the dot of an RFC 9485 regex leaves out `\r` as well. */
const DOT = /\\.|\[(?:\\.|[^\]\\])*\]|(\.)/gs;

export interface Match {
  value: Json;
  /** The keys and indexes that lead to it. */
  location: (string | number)[];
}

/** A path that is well formed, but cannot be used on this data. */
export class PathError extends Error {
  override name = 'PathError';
}

let regexEngine: typeof RE2JS | undefined;

/** Call it before any of these paths is used. It loads the regex engine if one needs that. */
export async function preparePaths(paths: string[]): Promise<void> {
  if (paths.some((path) => /(match|search)\(/.test(path))) regexEngine ??= (await import('re2js')).RE2JS;
}

/** Counts work against the finder whose query is running. Queries are synchronous, so there is only ever one. */
let spend: (steps: number) => void;

/** The library's own `match` and `search` use JavaScript's regexes, which can take exponential time. */
const regexFunction = (anchored: (pattern: string) => string): FilterFunction => ({
  argTypes: [FunctionExpressionType.ValueType, FunctionExpressionType.ValueType],
  returnType: FunctionExpressionType.LogicalType,
  call(text, pattern) {
    if (typeof text !== 'string' || typeof pattern !== 'string') return false;
    spend(stepsAtMost(pattern, [text]) / REGEX_STEPS_PER_STEP);
    const written = pattern.replace(DOT, (part, dot?: string) => (dot ? '[^\\n\\r]' : part));
    const { found, fault } = searchWith(regexEngine!, anchored(written), [text]);
    // The RFC has a bad pattern match nothing, which would look like a reply with no such step.
    if (fault) throw new PathError(`has a bad regex: ${fault}`);
    return found !== undefined;
  },
});

const environment = new JSONPathEnvironment({ maxRecursionDepth: MAX_DEPTH + 3 });
environment.functionRegister.set(
  'match',
  regexFunction((pattern) => `^(?:${pattern})$`),
);
environment.functionRegister.set(
  'search',
  regexFunction((pattern) => pattern),
);

/** A plain path's keys, or a query. */
const compiled = new LRUCache<string, string[] | JSONPathQuery>({
  max: 2000,
  memoMethod: (path) => (isPlain(path) ? keysOf(path) : environment.compile(withRoot(path))),
});

/**
 * The library has no limit of its own, so it sees the data through these, which count each look. There is one for each
 * depth, since a look costs it more the deeper that is.
 */
const METERS = Array.from({ length: MAX_DEPTH + 2 }, (_, depth): ProxyHandler<object> => {
  const steps = 1 + depth / LEVELS_PER_STEP;
  return {
    get(target, key) {
      const value: unknown = Reflect.get(target, key);
      spend(typeof value === 'string' ? steps + value.length / CHARACTERS_PER_STEP : steps);
      return typeof value === 'object' && value !== null ? new Proxy(value, METERS[depth + 1] ?? this) : value;
    },
    getOwnPropertyDescriptor(target, key) {
      spend(steps);
      return Reflect.getOwnPropertyDescriptor(target, key);
    },
  };
});

const childOf = (value: Json, key: string | number): Json => (value as JsonObject)[key]!;

/** The values on the way to a match, from the root to the one that holds it. */
export function ancestorsOf(root: Json, { location }: Match): Json[] {
  let value = root;
  return location.map((key) => {
    const parent = value;
    value = childOf(parent, key);
    return parent;
  });
}

function walk(value: Json, keys: string[], location: Match['location'], matches: Match[]): Match[] {
  const key = keys[location.length];
  if (key === undefined) matches.push({ value, location });
  else if (typeof value === 'object' && value !== null) {
    const names = key === '*' ? Object.keys(value) : Object.hasOwn(value, key) ? [key] : [];
    for (const name of names) {
      const step = Array.isArray(value) && name !== 'length' ? Number(name) : name;
      walk(childOf(value, name), keys, [...location, step], matches);
    }
  }
  return matches;
}

/** Follows users' paths through one reply, with no more work than its size warrants. */
export class PathFinder {
  private stepsLeft = MOST_STEPS;

  /** Each further part of a reply, such as an event, earns steps for its characters. */
  allowFor({ length }: string): void {
    this.stepsLeft = Math.min(this.stepsLeft + 2 * length, MOST_STEPS);
  }

  /** Throws a `PathError`. In an event, a filter at the start of the path tests the event itself. */
  find(root: Json, path: string | undefined, isEvent = false): Match[] {
    if (!path) return [];
    const query = compiled.memo(path);
    if (Array.isArray(query)) return walk(root, query, [], []);
    const isWrapped = isEvent && isObject(root) && isEventTest(path);
    const searched = isWrapped ? [root] : root;
    if (typeof searched !== 'object' || searched === null) return [];
    // A long filter does more with each value that it looks at.
    const weight = Math.ceil(path.length / 100);
    spend = (steps) => {
      if ((this.stepsLeft -= steps * weight) < 0)
        throw new PathError('takes too long on this reply. Name its keys in place of `..`, or simplify its filter.');
    };
    try {
      return Array.from(query.lazyQuery(new Proxy(searched, METERS[0]!) as Json), ({ location }) => ({
        value: location.reduce(childOf, searched),
        location: isWrapped ? location.slice(1) : location,
      }));
    } catch (error) {
      throw error instanceof PathError ? new PathError(`The path \`${path}\` ${error.message}`) : error;
    }
  }
}
