import type { Collection } from '@greenroom/backend';
import type { BillLine } from '@greenroom/contracts';

/** What one tenant used in one month. */
export interface Statement {
  tenantId: string;
  /** Written as the tenant is erased, since nothing else then says whom to bill. */
  externalId?: string;
  /** The last version of the tenant's usage stream that it includes. */
  through: number;
  runs: number;
  attempts: number;
  lines: BillLine[];
}

/** By `month/tenant`. These belong to the operator's tenant, so that they outlast the tenant that owes them. */
export const STATEMENTS: Collection<Statement> = 'statements';
