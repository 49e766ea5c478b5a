import type { EventLog } from '@greenroom/backend';
import { DEFAULT_PAGE_SIZE, idOf, type Page, type PageQuery, type Stream } from '@greenroom/contracts';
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

/** A page of the streams whose names start with this one's, leaving out those that `read` gives nothing for. */
export async function pageOfStreams<T>(
  log: EventLog,
  { tenant, stream: prefix }: Stream,
  { cursor = '', limit = DEFAULT_PAGE_SIZE }: PageQuery,
  read: (id: string) => Promise<T | undefined>,
): Promise<Page<T>> {
  const found: { id: string; item: T }[] = [];
  for (let after: string | undefined = prefix + cursor; after && found.length <= limit;) {
    const streams: string[] = await log.streams(tenant, { prefix, after, limit: limit + 1 });
    const ids = streams.map((stream) => idOf({ tenant, stream }));
    const items = await Promise.all(ids.map(read));
    found.push(...items.flatMap((item, index) => (item ? { id: ids[index]!, item } : [])));
    after = streams[limit];
  }
  return { items: found.slice(0, limit).map(({ item }) => item), next: found[limit] && found[limit - 1]!.id };
}

export function searchFor(search = ''): (...texts: (string | undefined)[]) => boolean {
  const wanted = search.trim().toLowerCase();
  return (...texts) => !wanted || texts.some((text) => text?.toLowerCase().includes(wanted));
}
