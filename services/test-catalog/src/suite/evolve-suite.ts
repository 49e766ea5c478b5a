import { inGroup, type SavedScenario } from '@greenroom/definitions';
import { assignedAmong } from './push.ts';
import { initialSuite, type FoldedSuiteEvent, type Part, type ScenarioPart, type SuiteState } from './suite-state.ts';

/** Moves the parts with these ids to the front, in this order. */
const ordered = <T>(parts: Map<string, T>, ids: string[]) =>
  new Map([...ids.filter((id) => parts.has(id)).map((id) => [id, parts.get(id)!] as const), ...parts]);

/**
 * Changes the state in place, but never a part or its value: plans and answers share those.
 * An event may name a part that was never there, since the events that saved it have been erased.
 * A change to what it gives needs a new version in `suite-snapshot.ts` and `suite-store.ts`.
 */
export function evolveSuite(state: SuiteState, event: FoldedSuiteEvent): SuiteState {
  const part = <T>(value: T, pushed: boolean, active = true): Part<T> => ({
    value,
    active,
    revision: event.version,
    pushed,
    changedAt: event.time,
    changedBy: event.actor,
  });
  const putScenario = (changed: Part<SavedScenario>, source?: ScenarioPart['source']) => {
    const before = state.scenarios.get(changed.value.id);
    const next = Object.assign(changed, { source: source ?? before!.source });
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
      putScenario(part(event.data.scenario, event.data.pushed), event.contentId ?? event.version);
      break;
    case 'ScenarioArchived': {
      const held = state.scenarios.get(event.data.scenarioId);
      if (held) putScenario(part(held.value, event.data.pushed, false));
      break;
    }
    case 'ScenarioErased':
      forgetScenario(state, event.data.scenarioId);
      state.lastErasure = event.version;
      break;
    case 'SuiteErased':
      return { ...initialSuite(), revision: event.version, lastErasure: event.version };
    case 'EventErased':
      break;
    case 'ScenariosGrouped':
      for (const scenarioId of event.data.scenarioIds.filter((id) => state.scenarios.has(id)))
        putScenario(part(inGroup(state.scenarios.get(scenarioId)!.value, event.data.group || undefined), false));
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
      const held = state.criteria.get(criterionId);
      if (held) state.criteria.set(criterionId, part(held.value, pushed, false));
      break;
    }
    case 'CriteriaOrdered':
      state.criteria = ordered(state.criteria, event.data.criterionIds);
  }
  return state;
}

function forgetScenario(state: SuiteState, scenarioId: string): void {
  state.activeCount -= Number(state.scenarios.get(scenarioId)?.active ?? false);
  state.scenarios.delete(scenarioId);
  state.order = [...state.scenarios.keys()];
  for (const [id, part] of state.criteria)
    state.criteria.set(id, { ...part, value: assignedAmong(part.value, (assignee) => assignee !== scenarioId) });
}
