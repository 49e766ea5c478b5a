import { listAll, type DocumentStore } from '@greenroom/backend';
import { OPERATOR_TENANT } from '@greenroom/contracts';
import { TENANT_DIRECTORY } from './tenant.ts';

/** Every tenant's id: the operator's, and then the others in order. */
export async function* tenantIds(documents: DocumentStore): AsyncGenerator<string> {
  yield OPERATOR_TENANT;
  for await (const page of listAll(documents, OPERATOR_TENANT, TENANT_DIRECTORY)) yield* page.map(({ id }) => id);
}
