import { isObject } from '@greenroom/json';

const keysSorted = (_: string, value: unknown) =>
  isObject(value) ? Object.fromEntries(Object.entries(value).sort(([a], [b]) => (a < b ? -1 : 1))) : value;

/** Whether two documents say the same, whatever the order of their keys. Most have one order, which is quick to see. */
export function same(a: unknown, b: unknown): boolean {
  const [first, second] = [JSON.stringify(a), JSON.stringify(b)];
  if (first === second) return true;
  return first?.length === second?.length && JSON.stringify(a, keysSorted) === JSON.stringify(b, keysSorted);
}
