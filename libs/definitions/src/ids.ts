import { LRUCache } from 'lru-cache';
import { checksIn, type Criterion } from './criterion.ts';

export const LONGEST_SLUG = 48;

/** The first words of a text, as an id. */
export function slug(text: string): string {
  const words =
    text
      .slice(0, 4 * LONGEST_SLUG)
      .normalize()
      .toLowerCase()
      .match(/[\p{L}\p{M}\p{N}]+/gu) ?? [];
  const joined = words.join('-');
  if (joined.length <= LONGEST_SLUG) return joined;
  const cut = joined.lastIndexOf('-', LONGEST_SLUG);
  return cut > 0 ? joined.slice(0, cut) : [...joined].slice(0, LONGEST_SLUG).join('');
}

/** The first of `base`, `base-2`, `base-3`, ... that is free, trying from the `from`th. */
export function freeId(base: string, isTaken: (id: string) => boolean, from = 1): string {
  for (let number = from; ; number++) {
    const id = number === 1 ? base : `${base}-${number}`;
    if (!isTaken(id)) return id;
  }
}

/** Gives an id to each item that has none, avoiding the others' ids and those reserved. */
export function withIds<T extends { id?: string }>(
  items: readonly T[],
  baseOf: (item: T) => string,
  isReserved: (id: string) => boolean = () => false,
): (T & { id: string })[] {
  const taken = new Set(items.map(({ id }) => id));
  const uses = new Map<string, number>();
  return items.map((item) => {
    if (item.id !== undefined) return item as T & { id: string };
    const base = baseOf(item);
    uses.set(base, (uses.get(base) ?? 0) + 1);
    const id = freeId(base, (id) => taken.has(id) || isReserved(id), uses.get(base));
    taken.add(id);
    return { id, ...item };
  });
}

export const scenarioIdBase = ({ name }: { name: string }): string => slug(name) || 'scenario';

// The same wording recurs in many scenarios, and making its slug is most of the cost of planning them.
const wordingSlugs = new LRUCache<string, string>({
  maxSize: 2 ** 20,
  sizeCalculation: (_, text) => text.length,
  memoMethod: slug,
});

/** From the wording, or else from the first check: `called-issue-refund`. */
export function criterionIdBase(criterion: Criterion): string {
  if (criterion.text) return wordingSlugs.memo(criterion.text) || 'criterion';
  const check = checksIn(criterion)[0]!;
  if (check === 'anyOf') return slug(`any of ${criterion.anyOf!.map(criterionIdBase).join(' ')}`);
  const { state = {}, endsLike = [] } = criterion;
  const names = { state: Object.keys(state), endsLike: endsLike.map(({ tool }) => tool) };
  const value = check === 'state' || check === 'endsLike' ? names[check] : criterion[check];
  const subject = value === true ? '' : String(value);
  return slug(`${check.replace(/[A-Z]/g, ' $&')} ${subject}`);
}
