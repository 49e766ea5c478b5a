import type { EventLog } from '@greenroom/backend';
import { suiteStream } from '@greenroom/contracts';
import { Refusal } from '@greenroom/errors';

export async function suiteExists(log: EventLog, tenant: string, suiteId: string): Promise<boolean> {
  const last = await log.last(suiteStream(tenant, suiteId));
  return last !== undefined && last.type !== 'SuiteErased';
}

/** Refuses an unknown suite, so that a query about it gives 404 and not an empty list. */
export async function requireSuite(log: EventLog, tenant: string, suiteId: string): Promise<void> {
  if (!(await suiteExists(log, tenant, suiteId))) throw new Refusal('not_found', `There is no suite ${suiteId}.`);
}
