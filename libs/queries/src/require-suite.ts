import type { EventLog } from '@greenroom/backend';
import { suiteStream } from '@greenroom/contracts';
import { Refusal } from '@greenroom/errors';

/** For a query whose own answer cannot tell a suite with no results from one that does not exist. */
export async function requireSuite(log: EventLog, tenant: string, suiteId: string): Promise<void> {
  if (!(await log.last(suiteStream(tenant, suiteId)))) throw new Refusal('not_found', `There is no suite ${suiteId}.`);
}
