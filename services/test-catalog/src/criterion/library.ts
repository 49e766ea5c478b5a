import { labelOf } from '@greenroom/checks';
import type { CriterionQuery, CriterionView, Page } from '@greenroom/contracts';
import { asWritten, type SavedCriterion, type SavedScenario } from '@greenroom/definitions';
import { pageOf, searchFor } from '../paging.ts';
import { lastChange, type Part, type SuiteState } from '../suite/suite-state.ts';
import { assignedCount } from './assignment.ts';

export const sharedView = (state: SuiteState, part: Part<SavedCriterion>): CriterionView => ({
  id: part.value.id,
  ...lastChange(part),
  criterion: { appliesTo: 'all', ...asWritten(part.value) },
  label: labelOf(part.value),
  assigned: assignedCount(state, part.value),
});

export const ownViews = (part: Part<SavedScenario>): CriterionView[] =>
  (part.value.criteria ?? []).map((criterion) => ({
    id: criterion.id,
    ...lastChange(part),
    criterion,
    label: labelOf(criterion),
    scenarioId: part.value.id,
    scenarioName: part.value.name,
    assigned: 1,
  }));

/** The shared criteria, and then each active scenario's own. */
export function library(state: SuiteState, query: CriterionQuery): Page<CriterionView> {
  const shared = query.shared === false ? [] : [...state.criteria.values()];
  const scenarioIds = query.shared ? [] : state.order;
  const matches = searchFor(query.search);
  const viewsAt = (position: number): CriterionView[] => {
    const criterion = shared[position];
    if (criterion) return criterion.active ? [sharedView(state, criterion)] : [];
    const scenario = state.scenarios.get(scenarioIds[position - shared.length]!)!;
    return scenario.active ? ownViews(scenario) : [];
  };
  return pageOf(query, shared.length + scenarioIds.length, (position) =>
    viewsAt(position).filter(({ id, label }) => matches(id, label)),
  );
}
