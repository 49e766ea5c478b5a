// `guest` is evaluated inside the engine from its source text, so it can use nothing else in this file or any other.
import type { InputUse } from './jobs.ts';

/** Reads the host's values. A container is named by a number, and 0 holds the function's arguments. */
export interface Host {
  /** A small value's JSON. For a large one, `@` and its number, and then `,` and its length if it is a list. */
  read: (container: number, key: string) => string | undefined;
  /** As JSON. */
  keys: (container: number) => string;
}

export interface GuestCall {
  tool?: string;
  check?: string;
  input?: object;
  watchesInputs?: boolean;
  now: number;
  seed: number;
}

/** The first line of what `finish` gives. The next is the output's JSON, and each other a path, a tab and any JSON. */
export interface GuestSummary {
  error?: string;
  /** The engine itself gave up, for want of memory or stack. */
  isFatal?: boolean;
  isPending?: boolean;
  took: string[];
  inputs?: InputUse;
}

type Fields = Record<string, unknown>;
type Functions = Record<string, (...values: unknown[]) => unknown>;

export function guest(read: Host['read'], keys: Host['keys']) {
  const { parse, stringify } = JSON;
  const { keys: ownKeys, hasOwn } = Object;

  /** A large object or list of the host's, whose fields are fetched when they are first used. */
  interface Lazy {
    view: Fields;
    target: Fields;
    /** What each fetched field was: its JSON, another lazy value, or absent. */
    fetched: Map<string, string | Lazy | undefined>;
    fetch(key: string): void;
    keys(): string[];
    /** A list's length at first, and the least that it has been since. */
    lengths?: { first: number; least: number };
  }
  const lazyOf = new WeakMap<object, Lazy>();

  function lazy(container: number, length?: number): Lazy {
    const target = (length === undefined ? {} : Object.assign([], { length })) as Fields;
    const lengths = length === undefined ? undefined : { first: length, least: length };
    const fetched: Lazy['fetched'] = new Map();
    let hostKeys: Set<string> | undefined;

    const isUnfetched = (key: string | symbol): key is string =>
      typeof key === 'string' && !fetched.has(key) && !(lengths && !(Number(key) < lengths.least));
    function fetch(key: string | symbol) {
      if (!isUnfetched(key)) return;
      const text = read(container, key);
      const held = text?.[0] === '@' ? lazy(...(text.slice(1).split(',').map(Number) as [number, number?])) : text;
      fetched.set(key, held);
      if (held === undefined) return;
      const value: unknown = typeof held === 'string' ? parse(held) : held.view;
      Object.defineProperty(target, key, { value, enumerable: true, configurable: true, writable: true });
    }
    function allKeys() {
      hostKeys ??= new Set(parse(keys(container)) as string[]);
      const kept = [...hostKeys].filter((key) => isUnfetched(key) || hasOwn(target, key));
      return kept.concat(ownKeys(target).filter((key) => !hostKeys!.has(key)));
    }

    const view: Fields = new Proxy(target, {
      get: (_, key) => (fetch(key), Reflect.get(target, key)),
      has: (_, key) => (fetch(key), Reflect.has(target, key)),
      deleteProperty: (_, key) => (fetch(key), Reflect.deleteProperty(target, key)),
      set: (_, key, value) => (fetch(key), noteLength(Reflect.set(target, key, value))),
      defineProperty: (_, key, field) => (fetch(key), noteLength(Reflect.defineProperty(target, key, field))),
      ownKeys: () => allKeys().concat(lengths ? 'length' : []),
      getOwnPropertyDescriptor: (_, key) => (fetch(key), Reflect.getOwnPropertyDescriptor(target, key)),
    });
    function noteLength(done: boolean) {
      if (lengths) lengths.least = Math.min(lengths.least, target.length as number);
      return done;
    }
    const made = { view, target, fetched, fetch, keys: allKeys, lengths };
    lazyOf.set(view, made);
    return made;
  }

  // Through a proxy these would fetch every value, and the engine would compare each key with every other.
  Object.keys = (value: object) => lazyOf.get(value)?.keys() ?? ownKeys(value);
  Object.values = (value: Fields) => Object.keys(value).map((key) => value[key]);
  Object.entries = (value: Fields) => Object.keys(value).map((key): [string, unknown] => [key, value[key]]);

  /** Adds a line for each fetched field that is no longer what it was. */
  function addEdits({ view, target, fetched, lengths }: Lazy, path: string[], lines: string[]): void {
    const add = (at: string[], json = '') => void lines.push(`${stringify(at)}\t${json}`);
    if (lengths && lengths.least < lengths.first) return add(path, stringify(view));
    for (const [key, held] of fetched) {
      const value = hasOwn(target, key) ? target[key] : undefined;
      if (typeof held === 'object' && value === held.view) addEdits(held, [...path, key], lines);
      else {
        const json = stringify(value) ?? (lengths && 'null');
        if (json !== held) add([...path, key], json);
      }
    }
    for (let index = lengths?.first ?? Infinity; index < (lengths ? (target.length as number) : 0); index++)
      add([...path, String(index)], stringify(target[index]) ?? 'null');
  }

  let [now, seed] = [0, 0];
  const RealDate = Date;
  globalThis.Date = new Proxy(RealDate, {
    construct: (_, values, newTarget) => Reflect.construct(RealDate, values.length ? values : [now], newTarget) as Date,
    apply: () => new RealDate(now).toString(),
  });
  RealDate.now = () => now;
  RealDate.prototype.constructor = Date;
  // The generator is Mulberry32.
  Math.random = () => {
    seed = (seed + 0x6d2b79f5) | 0;
    let mixed = Math.imul(seed ^ (seed >>> 15), seed | 1);
    mixed ^= mixed + Math.imul(mixed ^ (mixed >>> 7), mixed | 61);
    return ((mixed ^ (mixed >>> 14)) >>> 0) / 2 ** 32;
  };
  const ignore = () => {};
  Object.assign(globalThis, {
    console: { log: ignore, info: ignore, warn: ignore, error: ignore, debug: ignore },
    structuredClone: (value: unknown): unknown => (value === undefined ? value : parse(stringify(value))),
  });

  let exported: { tools?: Functions; checks?: Functions };
  let given: Lazy;
  let isTool: boolean;
  let outcome: { value: unknown } | { thrown: unknown } | undefined;
  let inputs: InputUse | undefined;

  function watched(input: object): object {
    const use: InputUse = (inputs = { unread: ownKeys(input), missed: [] });
    return new Proxy(input, {
      get(_, key) {
        use.unread = use.unread.filter((name) => name !== key);
        // A promise asks any value that it is given for `then`.
        if (typeof key === 'string' && key !== 'then' && !(key in input) && !use.missed.includes(key))
          use.missed.push(key);
        return Reflect.get(input, key) as unknown;
      },
    });
  }

  function linesOfOutcome(): string[] {
    const summary: GuestSummary = { took: [...given.fetched.keys()], inputs };
    if (!outcome) return [stringify({ ...summary, isPending: true })];
    try {
      if ('thrown' in outcome) throw outcome.thrown;
      const lines = [stringify(summary), stringify(outcome.value) ?? 'null'];
      if (isTool) addEdits(given, [], lines);
      return lines;
    } catch (thrown) {
      const { name, message } = Object(thrown) as Partial<Error>;
      const error = String(message ?? (typeof thrown === 'string' ? thrown : stringify(thrown)));
      // With no memory left for an error, the engine throws null.
      return [stringify({ ...summary, error, isFatal: name === 'InternalError' || thrown === null })];
    }
  }

  return {
    setClock(time: number) {
      now = time;
    },

    /** Takes the module, and gives the names of its functions as JSON. */
    load(module: typeof exported): string {
      exported = module;
      const namesIn = (kind: 'tools' | 'checks') =>
        Object.entries(module[kind] ?? {}).map(([name, value]) => {
          if (typeof value !== 'function') throw new TypeError(`\`${kind}.${name}\` is not a function`);
          return name;
        });
      return stringify({ tools: namesIn('tools'), checks: namesIn('checks') });
    },

    start(json: string): void {
      const call = parse(json) as GuestCall;
      ({ now, seed } = call);
      given = lazy(0);
      isTool = call.tool !== undefined;
      try {
        const value = isTool
          ? exported.tools![call.tool!]!(call.watchesInputs ? watched(call.input!) : call.input, given.view.state)
          : exported.checks![call.check!]!(given.view);
        if (!(value instanceof Promise)) outcome = { value };
        else {
          value.then(
            (settled: unknown) => (outcome = { value: settled }),
            (thrown: unknown) => (outcome = { thrown }),
          );
        }
      } catch (thrown) {
        outcome = { thrown };
      }
    },

    /** Gives nothing if there is too much to give. */
    finish(mostCharacters: number): string {
      const lines = linesOfOutcome();
      return lines.reduce((sum, { length }) => sum + length, 0) > mostCharacters ? '' : lines.join('\n');
    },
  };
}
