import { isObject } from '@greenroom/json';

const keysSorted = (_: string, value: unknown) =>
  isObject(value) ? Object.fromEntries(Object.entries(value).sort(([a], [b]) => (a < b ? -1 : 1))) : value;

/** Whether two documents are equal as JSON, in any order of keys. Keys are sorted only if the plain texts differ. */
export function same(a: unknown, b: unknown): boolean {
  const [first, second] = [JSON.stringify(a), JSON.stringify(b)];
  if (first === second) return true;
  return first?.length === second?.length && JSON.stringify(a, keysSorted) === JSON.stringify(b, keysSorted);
}
