import type { PlannedCriterion, SavedCriterion } from '@greenroom/definitions';
import { activeIn, type SuiteState } from '../suite/suite-state.ts';

// A criterion may be assigned to thousands of scenarios, and is asked about each row of a page.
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

/** The criterion with or without the scenario among its chosen ones. One for all scenarios stays so. */
export function assigned(criterion: SavedCriterion, scenarioId: string, isWanted: boolean): SavedCriterion {
  const { appliesTo: chosen = 'all' } = criterion;
  if (chosen === 'all' || appliesTo(criterion, scenarioId) === isWanted) return criterion;
  return { ...criterion, appliesTo: isWanted ? [...chosen, scenarioId] : chosen.filter((id) => id !== scenarioId) };
}
