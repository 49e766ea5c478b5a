import type { PlannedCriterion, SavedCriterion } from '@greenroom/definitions';
import { activeIn, type SuiteState } from '../suite/suite-state.ts';

// Each `appliesTo` list as a set: it can name thousands of scenarios, and is searched for every row of a page.
const assignees = new WeakMap<string[], Set<string>>();

export function appliesTo({ appliesTo: chosen = 'all' }: SavedCriterion, scenarioId: string): boolean {
  if (chosen === 'all') return true;
  if (!assignees.has(chosen)) assignees.set(chosen, new Set(chosen));
  return assignees.get(chosen)!.has(scenarioId);
}

export const sharedWith = (state: SuiteState, scenarioId: string): PlannedCriterion[] =>
  activeIn(state.criteria)
    .filter((criterion) => appliesTo(criterion, scenarioId))
    .map((criterion) => ({ ...criterion, appliesTo: undefined }));

export function assignedCount(state: SuiteState, { appliesTo: chosen = 'all' }: SavedCriterion): number {
  return chosen === 'all' ? state.activeCount : new Set(chosen.filter((id) => state.scenarios.get(id)?.active)).size;
}

/** Adds the scenario to the criterion's `appliesTo`, or removes it. A criterion for all scenarios is left as it is. */
export function assigned(criterion: SavedCriterion, scenarioId: string, isWanted: boolean): SavedCriterion {
  const { appliesTo: chosen = 'all' } = criterion;
  if (chosen === 'all' || appliesTo(criterion, scenarioId) === isWanted) return criterion;
  return { ...criterion, appliesTo: isWanted ? [...chosen, scenarioId] : chosen.filter((id) => id !== scenarioId) };
}
