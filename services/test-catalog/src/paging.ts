import { DEFAULT_PAGE_SIZE, type Page, type PageQuery } from '@greenroom/contracts';
import { Refusal } from '@greenroom/errors';

/** Reads a cursor made of whole numbers, such as `12` or `12.3`. */
function positionsIn(cursor = '0'): number[] {
  if (!/^\d{1,9}(\.\d{1,9})?$/.test(cursor))
    throw new Refusal('invalid', "Give the previous page's `next` as the cursor.");
  return cursor.split('.').map(Number);
}

/** A page of the items at positions up to `length`. It visits only the positions that the page needs. */
export function pageOf<T>(
  { cursor, limit = DEFAULT_PAGE_SIZE }: PageQuery,
  length: number,
  itemsAt: (position: number) => T[],
): Page<T> {
  const [first = 0, skipped = 0] = positionsIn(cursor);
  const items: T[] = [];
  for (let position = first; position < length; position++) {
    for (const [index, item] of itemsAt(position).entries()) {
      if (position === first && index < skipped) continue;
      if (items.length === limit) return { items, next: `${position}.${index}` };
      items.push(item);
    }
  }
  return { items };
}

/** The versions on a page of a stream that is listed from its last event back. */
export function newestFirst({ cursor, limit = DEFAULT_PAGE_SIZE }: PageQuery, latest: number) {
  const last = cursor ? Math.min(positionsIn(cursor)[0]!, latest) : latest;
  const after = Math.max(0, last - limit);
  return { after, last, next: after ? String(after) : undefined };
}

export function searchFor(search = ''): (...texts: (string | undefined)[]) => boolean {
  const wanted = search.trim().toLowerCase();
  return (...texts) => !wanted || texts.some((text) => text?.toLowerCase().includes(wanted));
}
