import type { Page } from '@greenroom/contracts';

/** Walks a listing to its end. */
export async function* everyPage<T>(read: (cursor?: string) => Promise<Page<T>>): AsyncGenerator<T[]> {
  let cursor: string | undefined;
  do {
    const page = await read(cursor);
    yield page.items;
    cursor = page.next;
  } while (cursor);
}
