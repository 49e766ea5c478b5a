/**
 * Changes every text and key of a JSON value. A number is offered as its digits, and becomes text if they change.
 * A part in which nothing changed is not copied, so `===` tells whether anything did.
 */
export function mapTexts<T>(value: T, change: (text: string) => string): T {
  if (typeof value === 'string') return change(value) as T;
  if (typeof value === 'number') {
    const changed = change(String(value));
    return changed === String(value) ? value : (changed as T);
  }
  if (typeof value !== 'object' || value === null) return value;
  if (Array.isArray(value)) {
    const items = value.map((item: unknown) => mapTexts(item, change));
    return items.every((item, index) => Object.is(item, value[index])) ? value : (items as T);
  }
  let isChanged = false;
  const fields = Object.entries(value).map(([key, item]: [string, unknown]) => {
    const field = [change(key), mapTexts(item, change)] as const;
    isChanged ||= field[0] !== key || !Object.is(field[1], item);
    return field;
  });
  return isChanged ? (Object.fromEntries(fields) as T) : value;
}
