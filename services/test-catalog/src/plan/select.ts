import type { PlanRequest, ScenarioOutline } from '@greenroom/contracts';
import {
  chooseFrom,
  isFullyScripted,
  planContents,
  Refusal,
  unknownScenario,
  unrunnable,
  MOST_PROBLEMS,
  type PlannedScenario,
  type SuiteContents,
} from '@greenroom/documents';

export type Selection = Pick<PlanRequest, 'scenarios' | 'groups'>;

function selector(
  planned: PlannedScenario[],
  { scenarios, groups }: Selection,
): (scenario: PlannedScenario) => boolean {
  if (!scenarios && !groups) return () => true;
  const knownIds = new Set(planned.map(({ id }) => id));
  const strangeId = scenarios?.find((id) => !knownIds.has(id));
  if (strangeId !== undefined) throw new Refusal('invalid', unknownScenario(strangeId, knownIds));

  const knownGroups = new Set(planned.flatMap(({ group }) => group ?? []));
  const strangeGroup = groups?.find((group) => !knownGroups.has(group));
  if (strangeGroup !== undefined) {
    throw new Refusal(
      'invalid',
      `There is no group \`${strangeGroup}\`. ${chooseFrom([...knownGroups], strangeGroup)}`,
    );
  }
  const [chosenIds, chosenGroups] = [new Set(scenarios), new Set<string | undefined>(groups)];
  return ({ id, group }) => chosenIds.has(id) || chosenGroups.has(group);
}

/** The chosen scenarios as a plan holds them. It refuses a selection whose run would prove nothing. */
export function select(contents: SuiteContents, selection: Selection): PlannedScenario[] {
  const planned = planContents(contents);
  if (!planned.length) throw new Refusal('invalid', 'The suite has no scenarios. Add one.');
  const isSelected = selector(planned, selection);
  const selected = planned.filter(isSelected);
  if (!selected.length)
    throw new Refusal('invalid', 'No scenario is selected. Choose some, or give no selection to run all.');
  const problems = unrunnable(planned, isSelected).slice(0, MOST_PROBLEMS);
  if (problems.length)
    throw new Refusal('invalid', 'Not every scenario can run. Mend these, or leave them out.', problems);
  return selected;
}

export function outline(scenario: PlannedScenario): ScenarioOutline {
  const { id, channels, maxTurns, script = [], persona = '', objective = '', facts = {} } = scenario;
  const wordings = scenario.criteria.flatMap(({ text }) => text ?? []);
  return {
    id,
    channels,
    maxTurns,
    scriptLength: script.length,
    isFullyScripted: isFullyScripted(scenario),
    judgedCriteria: wordings.length,
    briefSize: persona.length + objective.length + JSON.stringify(facts).length,
    criteriaSize: wordings.join('').length,
  };
}
