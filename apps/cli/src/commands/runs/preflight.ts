import type { RunOptions } from '@greenroom/contracts';
import {
  chooseFrom,
  missingModels,
  modelsNeededBy,
  planScenarios,
  unrunnable,
  type PlannedScenario,
  type Problem,
  type Suite,
} from '@greenroom/documents';

/** What the server would refuse about running this file, found before anything is stored. */
export function preflight(
  suite: Suite,
  { scenarios = [], groups = [], lastFailed }: RunOptions,
  environment: NodeJS.ProcessEnv,
): Problem[] {
  const planned = planScenarios(suite);
  if (!planned.length) return [{ path: ['scenarios'], message: 'The suite has no scenarios to run. Add one.' }];

  const unknown = [
    ...unknownNames(
      'scenario',
      scenarios,
      planned.map(({ id }) => id),
    ),
    ...unknownNames(
      'group',
      groups,
      planned.flatMap(({ group }) => group ?? []),
    ),
  ];
  const selectsAll = !scenarios.length && !groups.length && !lastFailed;
  const isSelected = ({ id, group }: PlannedScenario) =>
    selectsAll || scenarios.includes(id) || groups.includes(group ?? '');
  // Only a server knows whether it has a default model.
  const mayHaveDefault = environment.GREENROOM_URL || environment.GREENROOM_MODEL;
  const missing = mayHaveDefault ? [] : missingModels(planned.filter(isSelected).flatMap(modelsNeededBy), suite.models);
  return [...unknown, ...unrunnable(planned, isSelected), ...missing];
}

function unknownNames(kind: string, asked: string[], known: string[]): Problem[] {
  return asked
    .filter((name) => !known.includes(name))
    .map((name) => ({
      path: ['scenarios'],
      message: `There is no ${kind} \`${name}\`. ${chooseFrom([...new Set(known)], name)}`,
    }));
}
