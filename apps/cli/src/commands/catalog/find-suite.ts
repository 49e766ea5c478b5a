import { chooseFrom, Refusal } from '@greenroom/documents';
import { body, type Greenroom, type Schemas } from '@greenroom/sdk';

export const SUITE_ARGUMENT = ['<suite>', "a stored suite's name or id"] as const;

export async function allSuites(client: Greenroom, filter: { search?: string; archived?: boolean } = {}) {
  const suites: Schemas['SuiteView'][] = [];
  let cursor: string | undefined;
  do {
    const page = await body(client.GET('/v1/suites', { params: { query: { ...filter, cursor } } }));
    suites.push(...page.items);
    cursor = page.next;
  } while (cursor);
  return suites;
}

export async function findSuite(client: Greenroom, nameOrId: string): Promise<Schemas['SuiteView']> {
  const suites = await allSuites(client);
  const [named, namesake] = suites.filter(({ name }) => name === nameOrId);
  const found = suites.find(({ id }) => id === nameOrId) ?? (namesake ? undefined : named);
  if (found) return found;
  if (namesake)
    throw new Refusal('invalid', `Several suites are named \`${nameOrId}\`. Give an id from \`greenroom suites\`.`);
  const advice = suites.length
    ? chooseFrom(
        suites.map(({ name }) => name),
        nameOrId,
      )
    : 'Save one with `greenroom push`.';
  throw new Refusal('not_found', `There is no suite \`${nameOrId}\`. ${advice}`);
}
