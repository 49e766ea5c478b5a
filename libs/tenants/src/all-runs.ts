import type { Collection } from '@greenroom/backend';
import type { RunOverview } from '@greenroom/contracts';

/** Every tenant's runs, by run id, which sorts by time. These belong to the operator's tenant, so that one look finds all. */
export const ALL_RUNS: Collection<RunOverview> = 'all-runs';
