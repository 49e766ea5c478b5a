import { chooseFrom, MOST_PROBLEMS, type Problem } from '@greenroom/errors';
import { isRunnable } from './plan.ts';
import type { PlannedScenario } from './scenario.ts';

/** Scenario ids and group names. With neither, every scenario; else those that match either. */
export interface Selection {
  scenarios?: string[];
  groups?: string[];
  /** Of those, only the ones with these ids, which the suite need not still have. */
  among?: string[];
}

function unknownNames(kind: string, asked: string[] = [], names: () => string[]): Problem[] {
  const known = new Set(asked.length ? names() : []);
  return asked
    .filter((name) => !known.has(name))
    .slice(0, MOST_PROBLEMS)
    .map((name) => ({
      code: 'unknown_name',
      path: ['scenarios'],
      message: `There is no ${kind} \`${name}\`. ${chooseFrom([...known], name)}`,
    }));
}

/** The chosen scenarios, and the reasons not to run them, with paths into the suite. */
export function select(planned: PlannedScenario[], { scenarios, groups, among }: Selection) {
  const problems = [
    ...(planned.length
      ? []
      : [{ code: 'incomplete' as const, path: ['scenarios'], message: 'The suite has no scenarios to run. Add one.' }]),
    ...unknownNames('scenario', scenarios, () => planned.map(({ id }) => id)),
    ...unknownNames('group', groups, () => planned.flatMap(({ group }) => group ?? [])),
  ];
  const [ids, names] = [new Set(scenarios), new Set<string | undefined>(groups)];
  const allowed = among && new Set(among);
  const selected: PlannedScenario[] = [];
  for (const [index, scenario] of planned.entries()) {
    if ((scenarios || groups) && !ids.has(scenario.id) && !names.has(scenario.group)) continue;
    if (allowed && !allowed.has(scenario.id)) continue;
    selected.push(scenario);
    if (isRunnable(scenario.criteria)) continue;
    const message = `\`${scenario.id}\` has no required criterion that could fail, so it cannot run. Add one to its criteria.`;
    problems.push({ code: 'incomplete', path: ['scenarios', index], message });
  }
  if (among?.length && !selected.length && !problems.length) {
    const where = scenarios || groups ? 'in this selection' : 'still in the suite';
    problems.push({ code: 'incomplete', path: [], message: `Nothing that did not pass in the last run is ${where}.` });
  }
  return { selected, problems: problems.slice(0, MOST_PROBLEMS) };
}
