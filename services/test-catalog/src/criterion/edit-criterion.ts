import type { CriterionEdit, CriterionRemoval } from '@greenroom/contracts';
import { criterionIdBase, freeId, type SavedCriterion, type SharedCriterion } from '@greenroom/definitions';
import { Refusal } from '@greenroom/errors';
import type { SuiteValidator } from '@greenroom/suite-validation';
import { refuseStale } from '../revisions.ts';
import { refuseUnconfirmed, save } from '../suite/save.ts';
import { activeScenario, type SuiteEvent, type SuiteState } from '../suite/suite-state.ts';

const path = ['criterion'];

/** The ids that a shared criterion cannot have. Results are reported by id, so two criteria must never share one. */
function takenIds(state: SuiteState, except?: string): Set<string> {
  const scenarios = [...state.scenarios.values()].filter(({ value }) => value.id !== except);
  const own = scenarios.flatMap(({ value }) => value.criteria?.map(({ id }) => id) ?? []);
  return new Set([...own, ...[...state.criteria].filter(([, { active }]) => active).map(([id]) => id)]);
}

export function addCriterion(state: SuiteState, criterion: SharedCriterion, validator: SuiteValidator): SuiteEvent[] {
  const taken = takenIds(state);
  const id = criterion.id ?? freeId(criterionIdBase(criterion), (id) => taken.has(id));
  if (taken.has(id))
    throw new Refusal('already_exists', `A criterion has the id \`${id}\`. Edit that one, or choose another id.`);
  return save(state, { criteria: [{ value: { ...criterion, id }, path }] }, validator);
}

function sharedCriterion(state: SuiteState, id: string, revision: number): SavedCriterion {
  const part = state.criteria.get(id);
  if (!part?.active) throw new Refusal('not_found', `There is no shared criterion \`${id}\`.`);
  refuseStale(id, part, revision, state.revision);
  return part.value;
}

function ownCriterion(state: SuiteState, scenarioId: string, id: string, revision: number) {
  const scenario = activeScenario(state, scenarioId, revision);
  const { criteria = [] } = scenario;
  const index = criteria.findIndex((criterion) => criterion.id === id);
  if (index < 0) throw new Refusal('not_found', `\`${scenarioId}\` has no criterion \`${id}\` of its own.`);
  return { scenario, criteria, index };
}

/** A shared criterion as the edit leaves it. An edit without `appliesTo` keeps the present one. */
export function editedShared(
  state: SuiteState,
  id: string,
  { criterion, revision, confirmChecks }: CriterionEdit,
): SavedCriterion {
  const before = sharedCriterion(state, id, revision);
  refuseUnconfirmed(before, criterion, confirmChecks);
  const { appliesTo = before.appliesTo } = criterion;
  return { ...criterion, id, ...(appliesTo && { appliesTo }) };
}

export function editCriterion(
  state: SuiteState,
  id: string,
  edit: CriterionEdit,
  validator: SuiteValidator,
): SuiteEvent[] {
  if (edit.scenarioId === undefined)
    return save(state, { criteria: [{ value: editedShared(state, id, edit), path }] }, validator);

  const { scenario, criteria, index } = ownCriterion(state, edit.scenarioId, id, edit.revision);
  const { criterion } = edit;
  refuseUnconfirmed(criteria[index], criterion, edit.confirmChecks);
  if (!criterion.appliesTo) {
    const { placeholders: _onlyForShared, ...own } = criterion;
    const value = { ...scenario, criteria: criteria.with(index, { ...own, id }) };
    return save(state, { scenario: { value, path: ['scenario'] } }, validator);
  }
  const rest = criteria.toSpliced(index, 1);
  const taken = takenIds(state, scenario.id).union(new Set(rest.map((other) => other.id)));
  const shared = { ...criterion, id: freeId(id, (candidate) => taken.has(candidate)) };
  return save(
    state,
    { scenario: { value: { ...scenario, criteria: rest }, path: ['scenario'] }, criteria: [{ value: shared, path }] },
    validator,
  );
}

export function removeCriterion(
  state: SuiteState,
  id: string,
  { scenarioId, revision }: CriterionRemoval,
): SuiteEvent[] {
  if (scenarioId === undefined) {
    return [
      { type: 'CriterionRemoved', data: { criterionId: sharedCriterion(state, id, revision).id, pushed: false } },
    ];
  }
  const { scenario, criteria, index } = ownCriterion(state, scenarioId, id, revision);
  return [
    {
      type: 'ScenarioSaved',
      data: { scenario: { ...scenario, criteria: criteria.toSpliced(index, 1) }, pushed: false },
    },
  ];
}
