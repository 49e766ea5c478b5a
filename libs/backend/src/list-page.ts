import { DEFAULT_PAGE_SIZE, everyPage, type Page, type PageQuery } from '@greenroom/contracts';
import type { Collection, DocumentQuery, DocumentStore } from './document-store.ts';

/** One page of a listing, with the last key as the cursor of the next. */
export async function listPage<T>(
  documents: DocumentStore,
  tenant: string,
  collection: Collection<T>,
  { cursor, limit = DEFAULT_PAGE_SIZE }: PageQuery,
  query: Omit<DocumentQuery<T>, 'after' | 'limit'> = {},
): Promise<Page<T>> {
  const found = await documents.list(tenant, collection, { ...query, after: cursor, limit: limit + 1 });
  const page = found.slice(0, limit);
  return { items: page.map(({ value }) => value), next: found.length > limit ? page.at(-1)?.key : undefined };
}

const WALKED_PAGE_SIZE = 500;

/** A whole listing, a page at a time. */
export const listAll = <T>(
  documents: DocumentStore,
  tenant: string,
  collection: Collection<T>,
  prefix?: string,
): AsyncGenerator<T[]> =>
  everyPage((cursor) => listPage(documents, tenant, collection, { cursor, limit: WALKED_PAGE_SIZE }, { prefix }));
