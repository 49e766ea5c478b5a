import type { StoredEvent } from '@greenroom/contracts';
import type { SavedScenario } from '@greenroom/definitions';
import type { Part, SuiteEventType, SuiteState } from './suite-state.ts';

/** Those named come first, in that order. */
const ordered = <T>(parts: Map<string, T>, ids: string[]) =>
  new Map([...ids.map((id) => [id, parts.get(id)!] as const), ...parts]);

/** Changes the state in place, but never a part or its value: plans and answers share those. */
export function evolveSuite(state: SuiteState, event: StoredEvent<SuiteEventType>): SuiteState {
  const part = <T>(value: T, pushed: boolean, active = true): Part<T> => ({
    value,
    active,
    revision: event.version,
    pushed,
    changedAt: event.time,
    changedBy: event.actor,
  });
  const putScenario = (next: Part<SavedScenario>) => {
    const before = state.scenarios.get(next.value.id);
    if (!before) state.order.push(next.value.id);
    state.activeCount += Number(next.active) - Number(before?.active ?? false);
    state.scenarios.set(next.value.id, next);
  };

  Object.assign(state, { revision: event.version, changedAt: event.time, changedBy: event.actor });
  switch (event.type) {
    case 'SuiteDescribed': {
      const { pushed, ...description } = event.data;
      state.description = part(description, pushed);
      break;
    }
    case 'DraftPinned':
      state.pinnedDraft = event.data.agentRevision;
      break;
    case 'ScenarioSaved':
      putScenario(part(event.data.scenario, event.data.pushed));
      break;
    case 'ScenarioArchived':
      putScenario(part(state.scenarios.get(event.data.scenarioId)!.value, event.data.pushed, false));
      break;
    case 'ScenariosGrouped':
      for (const scenarioId of event.data.scenarioIds) {
        const { id, name, group: _, ...rest } = state.scenarios.get(scenarioId)!.value;
        putScenario(part({ id, name, ...(event.data.group && { group: event.data.group }), ...rest }, false));
      }
      break;
    case 'ScenariosOrdered':
      state.scenarios = ordered(state.scenarios, event.data.scenarioIds);
      state.order = [...state.scenarios.keys()];
      break;
    case 'CriterionSaved':
      state.criteria.set(event.data.criterion.id, part(event.data.criterion, event.data.pushed));
      break;
    case 'CriterionRemoved': {
      const { criterionId, pushed } = event.data;
      state.criteria.set(criterionId, part(state.criteria.get(criterionId)!.value, pushed, false));
      break;
    }
    case 'CriteriaOrdered':
      state.criteria = ordered(state.criteria, event.data.criterionIds);
  }
  return state;
}
