/**
 * Every item of a listing, fetched a page at a time as they are needed:
 * `items((cursor) => client.GET('/v1/runs', { params: { query: { cursor } } }))`.
 */
export async function* items<T>(
  page: (cursor: string | undefined) => Promise<{ data?: { items: T[]; next?: string } }>,
): AsyncGenerator<T> {
  let cursor: string | undefined;
  do {
    const { data } = await page(cursor);
    yield* data?.items ?? [];
    cursor = data?.next;
  } while (cursor);
}
