// A world's state, and the changes to it. A state is never changed in place, so all attempts share the one that they
// start from, and what an attempt did not touch is recognised by `===`.
import { isObject, type Json, type JsonObject } from './json.ts';

export type StatePath = (string | number)[];

/** Without `before` the value is added, and without `after` removed. In a list, that moves the items after it. */
export interface Change {
  path: StatePath;
  before?: Json;
  after?: Json;
}

type Container = JsonObject | Json[];
type Edits = Map<string, Json | undefined>;

/** An object with more keys than this is not copied for a change, and not walked to learn its size. */
const MOST_KEYS_COPIED = 100;

const wideObjects = new WeakSet<object>();
const overlays = new WeakMap<object, { base: JsonObject; edits: Edits }>();

/** Listing the keys of a wide object takes long, so the answer is remembered. */
function isWide(object: JsonObject): boolean {
  if (wideObjects.has(object)) return true;
  if (Object.keys(object).length <= MOST_KEYS_COPIED) return false;
  wideObjects.add(object);
  return true;
}

export function childOf(parent: Json | undefined, key: string | number): Json | undefined {
  if (typeof parent !== 'object' || parent === null || !Object.hasOwn(parent, key)) return undefined;
  return Array.isArray(parent) && key === 'length' ? undefined : (parent as JsonObject)[key];
}

export const valueAt = (root: Json | undefined, path: StatePath): Json | undefined => path.reduce(childOf, root);

/** Reads like a copy of `base` with the edits made, but costs only as much as the edits. */
function overlay(base: JsonObject, edits: Edits): JsonObject {
  const field = (key: string | symbol) =>
    typeof key === 'symbol' ? undefined : edits.has(key) ? edits.get(key) : childOf(base, key);
  const view = new Proxy<JsonObject>(
    {},
    {
      get: (_, key) => field(key),
      has: (_, key) => field(key) !== undefined,
      ownKeys: () => [...new Set([...Object.keys(base), ...edits.keys()])].filter((key) => field(key) !== undefined),
      getOwnPropertyDescriptor(_, key) {
        const value = field(key);
        return value === undefined ? undefined : { value, enumerable: true, configurable: true };
      },
    },
  );
  overlays.set(view, { base, edits });
  wideObjects.add(view);
  return view;
}

function copyOf(container: Container): Container {
  if (Array.isArray(container)) return container.slice();
  if (!isWide(container)) return { ...container };
  const { base = container, edits } = overlays.get(container) ?? {};
  return overlay(base, new Map(edits));
}

function put(copy: Container, key: string | number, value: Json | undefined): void {
  const edits = overlays.get(copy)?.edits;
  if (edits) edits.set(String(key), value);
  else if (value === undefined) Reflect.deleteProperty(copy, key);
  // An assignment would take the key `__proto__` for the object's prototype.
  else Object.defineProperty(copy, key, { value, enumerable: true, configurable: true, writable: true });
}

/** Copies each container on the way to a change once, however many changes pass through it. */
function edited(state: JsonObject, changes: readonly Change[], edit: (parent: Container, change: Change) => void) {
  if (!changes.length) return state;
  const root = copyOf(state);
  const copies = new Set([root]);
  for (const change of changes) {
    let parent = root;
    for (const key of change.path.slice(0, -1)) {
      let child = childOf(parent, key);
      if (typeof child !== 'object' || child === null)
        throw new Error(`A change to ${pathInWords(change.path)} does not fit the state.`);
      if (!copies.has(child)) {
        copies.add((child = copyOf(child)));
        put(parent, key, child);
      }
      parent = child;
    }
    edit(parent, change);
  }
  return root as JsonObject;
}

export const withChanges = (state: JsonObject, changes: readonly Change[]): JsonObject =>
  edited(state, changes, (parent, { path, before, after }) => {
    const key = path.at(-1)!;
    if (!Array.isArray(parent)) put(parent, key, after);
    else parent.splice(Number(key), Number(before !== undefined), ...(after === undefined ? [] : [after]));
  });

/** The state with each `after` assigned at its path. Unlike a change, that never moves a list's items. */
export const withValues = (state: JsonObject, values: readonly Change[]): JsonObject =>
  edited(state, values, (parent, { path, after }) => put(parent, path.at(-1)!, after));

/** Applies a JSON Merge Patch (RFC 7396): objects are merged, null removes a field, and anything else replaces. */
export function withPatch(target: Json | undefined, patch: JsonObject): JsonObject {
  const merged = copyOf(isObject(target) ? target : {}) as JsonObject;
  for (const [key, value] of Object.entries(patch))
    put(merged, key, isObject(value) ? withPatch(childOf(merged, key), value) : (value ?? undefined));
  return merged;
}

/** The keys at which two objects may differ. */
function keysToCompare(a: JsonObject, b: JsonObject): Iterable<string> {
  const [one, other] = [overlays.get(a), overlays.get(b)];
  const shareBase = (one?.base ?? a) === (other?.base ?? b);
  return new Set(
    shareBase ? [...(one?.edits.keys() ?? []), ...(other?.edits.keys() ?? [])] : Object.keys(a).concat(Object.keys(b)),
  );
}

/** Events and other threads take only plain objects. */
export const plainJson = <T extends Json | undefined>(value: T): T =>
  typeof value === 'object' && value !== null ? (JSON.parse(JSON.stringify(value)) as T) : value;

function* differences(before: Json | undefined, after: Json | undefined, path: StatePath): Generator<Change> {
  if (before === after) return;
  if (Array.isArray(before) && Array.isArray(after)) return yield* listDifferences(before, after, path);
  if (!isObject(before) || !isObject(after)) return yield { path, before, after };
  for (const key of keysToCompare(before, after)) {
    const [one, other] = [childOf(before, key), childOf(after, key)];
    if (one !== other) yield* differences(one, other, [...path, key]);
  }
}

function* listDifferences(before: Json[], after: Json[], path: StatePath): Generator<Change> {
  const isSame = (one?: Json, other?: Json) => one === other || differences(one, other, path).next().done;
  let [beforeEnd, afterEnd] = [before.length, after.length];
  // Setting aside what both lists end with shows one removed item as one change, and not as a change to all after it.
  if (beforeEnd !== afterEnd) {
    let first = 0;
    while (first < beforeEnd && first < afterEnd && isSame(before[first], after[first])) first++;
    while (first < beforeEnd && first < afterEnd && isSame(before[beforeEnd - 1], after[afterEnd - 1])) {
      beforeEnd--;
      afterEnd--;
    }
  }
  for (let index = 0; index < afterEnd; index++) {
    const old = index < beforeEnd ? before[index] : undefined;
    if (old !== after[index]) yield* differences(old, after[index], [...path, index]);
  }
  for (let index = beforeEnd - 1; index >= afterEnd; index--) yield { path: [...path, index], before: before[index] };
}

/** The changes that turn one state into another, in the order in which to apply them. The order of keys is ignored. */
export const changesBetween = (before: JsonObject, after: JsonObject): Change[] =>
  Array.from(differences(before, after, []), (change) => ({
    path: change.path,
    ...(change.before !== undefined && { before: plainJson(change.before) }),
    ...(change.after !== undefined && { after: plainJson(change.after) }),
  }));

/** Whether a value's JSON has at most about this many characters. It costs no more for a larger value. */
export function fitsIn(value: Json, characters: number): boolean {
  let room = characters;
  const fits = (one: Json): boolean => {
    room -= typeof one === 'string' ? one.length + 3 : 5;
    if (room < 0) return false;
    if (Array.isArray(one)) return one.every(fits);
    return !isObject(one) || (!isWide(one) && Object.keys(one).every((key) => fits(key) && fits(one[key]!)));
  };
  return fits(value);
}

/** Such as `orders.7.items[0]`. */
export const pathInWords = (path: StatePath): string =>
  path
    .map((key, index) => {
      if (typeof key === 'number' || !/^[\p{L}\p{N}_#@$-]+$/u.test(key)) return `[${JSON.stringify(key)}]`;
      return index ? `.${key}` : key;
    })
    .join('');

const LONGEST_SHOWN = 300;

/** A diff, with a line for each change: `~ orders.7.status: "pending" → "cancelled"`. `+` adds, and `-` removes. */
export function changesInWords(
  changes: readonly { path: StatePath; before?: unknown; after?: unknown }[],
  most = 20,
  show: (value: Json) => string = JSON.stringify,
): string[] {
  const shown = (value: unknown) => {
    const text = show(value as Json);
    return text.length > LONGEST_SHOWN ? `${text.slice(0, LONGEST_SHOWN).toWellFormed()}…` : text;
  };
  const lines = changes.slice(0, most).map(({ path, before, after }) => {
    const field = pathInWords(path);
    if (before === undefined) return `+ ${field}: ${shown(after)}`;
    return after === undefined ? `- ${field}: ${shown(before)}` : `~ ${field}: ${shown(before)} → ${shown(after)}`;
  });
  return changes.length > most ? [...lines, `and ${changes.length - most} more`] : lines;
}
