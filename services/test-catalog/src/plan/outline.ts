import type { ScenarioOutline } from '@greenroom/contracts';
import { isFullyScripted, type PlannedScenario } from '@greenroom/definitions';

export function outline(scenario: PlannedScenario): ScenarioOutline {
  const { id, channels, maxTurns, script = [], persona = '', objective = '', facts = {}, guidance } = scenario;
  const wordings = scenario.criteria.flatMap(({ text }) => text ?? []);
  return {
    id,
    channels,
    maxTurns,
    scriptLength: script.length,
    isFullyScripted: isFullyScripted(scenario),
    judgedCriteria: wordings.length,
    briefSize: persona.length + objective.length + JSON.stringify(facts).length + (guidance?.customer?.length ?? 0),
    criteriaSize: wordings.join('').length + (guidance?.judge?.length ?? 0),
  };
}
