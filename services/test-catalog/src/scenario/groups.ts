import type { Group, Grouping, GroupRenaming } from '@greenroom/contracts';
import { chooseFrom, Refusal } from '@greenroom/errors';
import { activeIn, activeScenario, type SuiteEvent, type SuiteState } from '../suite/suite-state.ts';

/** A group is only a label: it exists for as long as an active scenario has it. */
export function groupsIn(state: SuiteState): Group[] {
  const members = Map.groupBy(activeIn(state.scenarios), ({ group }) => group);
  return [...members]
    .flatMap(([name, { length }]) => (name === undefined ? [] : { name, scenarioCount: length }))
    .sort((a, b) => a.name.localeCompare(b.name, 'en'));
}

const grouped = (scenarioIds: string[], group?: string): SuiteEvent[] =>
  scenarioIds.length ? [{ type: 'ScenariosGrouped', data: { scenarioIds, group } }] : [];

export function assignGroup(state: SuiteState, { scenarios, group }: Grouping): SuiteEvent[] {
  const name = group?.trim();
  return grouped(
    [...new Set(scenarios)].filter((id) => activeScenario(state, id).group !== name),
    name,
  );
}

export function renameGroup(state: SuiteState, { from, to }: GroupRenaming): SuiteEvent[] {
  const names = groupsIn(state).map(({ name }) => name);
  if (!names.includes(from))
    throw new Refusal('not_found', `There is no group \`${from}\`. ${chooseFrom(names, from)}`);
  const namesake = names.find((name) => name !== from && name.toLowerCase() === to.trim().toLowerCase());
  if (namesake) {
    throw new Refusal(
      'already_exists',
      `There is already a group \`${namesake}\`. Choose another name, or move the scenarios into it.`,
    );
  }
  const members = activeIn(state.scenarios).filter(({ group }) => group === from);
  return assignGroup(state, { scenarios: members.map(({ id }) => id), group: to });
}
