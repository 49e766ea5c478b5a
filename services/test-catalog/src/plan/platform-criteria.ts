import type { EventLog } from '@greenroom/backend';
import { criteriaOfLibrary, isPlatformCriterion, PLATFORM_PREFIX, type SuiteContents } from '@greenroom/definitions';
import { Refusal } from '@greenroom/errors';
import { CRITERIA_LIBRARIES } from '@greenroom/platform';

/** Adds today's libraries to a suite of any revision, so that running an earlier one is no way around them. */
export async function withPlatformCriteria(
  log: EventLog,
  tenant: string,
  suite: SuiteContents,
): Promise<SuiteContents> {
  const { criteria, scenarios } = suite;
  const namesake = [suite, ...scenarios].flatMap((part) => part.criteria?.find(isPlatformCriterion) ?? [])[0];
  if (namesake) {
    const reason = `Ids that start with \`${PLATFORM_PREFIX}\` are the platform's.`;
    throw new Refusal('invalid', `${reason} Give the criterion \`${namesake.id}\` another.`);
  }
  const libraries = await CRITERIA_LIBRARIES.list(log, tenant);
  return {
    scenarios,
    criteria: [...libraries.flatMap(({ name, value }) => criteriaOfLibrary(name, value)), ...criteria],
  };
}
