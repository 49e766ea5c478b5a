import { chooseFrom, Refusal } from '@greenroom/errors';
import { items, type Greenroom, type Schemas } from '@greenroom/sdk';

export const SUITE_ARGUMENT = ['<suite>', "a stored suite's name or id"] as const;

export const allSuites = (client: Greenroom, filter: { search?: string; archived?: boolean } = {}) =>
  Array.fromAsync(items((cursor) => client.GET('/v1/suites', { params: { query: { ...filter, cursor } } })));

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
