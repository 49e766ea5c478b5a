import { listPage, type DocumentStore } from '@greenroom/backend';
import { OPERATOR_TENANT } from '@greenroom/contracts';
import { TENANT_DIRECTORY } from './tenant.ts';

/** Every tenant's id: the operator's, and then the others in order. */
export async function* tenantIds(documents: DocumentStore): AsyncGenerator<string> {
  yield OPERATOR_TENANT;
  let cursor: string | undefined;
  do {
    const { items, next } = await listPage(documents, OPERATOR_TENANT, TENANT_DIRECTORY, { cursor, limit: 500 });
    yield* items.map(({ id }) => id);
    cursor = next;
  } while (cursor);
}
