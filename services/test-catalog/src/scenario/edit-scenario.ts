import type { NewScenario, ResponseEdit, ScenarioEdit } from '@greenroom/contracts';
import { asWritten, freeId, rulesFor, scenarioIdBase, withCriterionIds, type ToolRule } from '@greenroom/definitions';
import { chooseFrom, Refusal, refuseIfAny } from '@greenroom/errors';
import type { SuiteValidator } from '@greenroom/suite-validation';
import { assigned, sharedWith } from '../criterion/assignment.ts';
import { editedShared } from '../criterion/edit-criterion.ts';
import { refuseStale } from '../revisions.ts';
import { refuseUnconfirmed, save, type Save } from '../suite/save.ts';
import { activeIn, activeScenario, scenarioPart, type SuiteEvent, type SuiteState } from '../suite/suite-state.ts';

const path = ['scenario'];

/** The shared criteria that change with a scenario's save: those edited, and those that it joins or leaves. */
function sharedChanges(
  state: SuiteState,
  scenarioId: string,
  { sharedCriteria, sharedEdits = [], revision = state.revision }: NewScenario & { revision?: number },
): Save['criteria'] {
  const changes = new Map(
    sharedEdits.map((edit, index) => {
      const value = editedShared(state, edit.criterion.id ?? '', edit);
      return [value.id, { value, path: ['sharedEdits', index, 'criterion'] }];
    }),
  );
  if (!sharedCriteria) return [...changes.values()];

  const shared = activeIn(state.criteria);
  const ids = shared.map(({ id }) => id);
  refuseIfAny(
    sharedCriteria.flatMap((id, index) =>
      ids.includes(id)
        ? []
        : {
            code: 'unknown_name',
            path: ['sharedCriteria', index],
            message: `There is no shared criterion \`${id}\`. ${chooseFrom(ids, id)}`,
          },
    ),
  );
  for (const criterion of shared) {
    const { value: before, path } = changes.get(criterion.id) ?? { value: criterion, path: ['sharedCriteria'] };
    const value = assigned(before, scenarioId, sharedCriteria.includes(criterion.id));
    if (value === before) continue;
    // A `sharedCriteria` list that was read before someone else's assignment must not undo that assignment.
    refuseStale(value.id, state.criteria.get(value.id)!, revision, state.revision);
    changes.set(value.id, { value, path });
  }
  return [...changes.values()];
}

function saveScenario(state: SuiteState, id: string, request: NewScenario, validator: SuiteValidator): SuiteEvent[] {
  const value = withCriterionIds({ ...request.scenario, id }, (criterionId) =>
    Boolean(state.criteria.get(criterionId)?.active),
  );
  return save(state, { scenario: { value, path }, criteria: sharedChanges(state, id, request) }, validator);
}

export function addScenario(state: SuiteState, request: NewScenario, validator: SuiteValidator): SuiteEvent[] {
  const { id = freeId(scenarioIdBase(request.scenario), (id) => state.scenarios.has(id)) } = request.scenario;
  const holder = state.scenarios.get(id);
  if (holder) {
    throw new Refusal(
      'already_exists',
      `A scenario has the id \`${id}\`. ${holder.active ? 'Edit' : 'Restore'} that one, or choose another id.`,
    );
  }
  return saveScenario(state, id, request, validator);
}

/** Editing an archived scenario restores it. */
export function editScenario(
  state: SuiteState,
  id: string,
  edit: ScenarioEdit,
  validator: SuiteValidator,
): SuiteEvent[] {
  const before = new Map(
    scenarioPart(state, id, edit.revision).value.criteria?.map((criterion) => [criterion.id, criterion]),
  );
  if ((edit.scenario.id ?? id) !== id)
    refuseIfAny([
      {
        code: 'invalid_value',
        path: [...path, 'id'],
        message: 'Results are kept by id, so it cannot change. Change the name.',
      },
    ]);
  for (const criterion of edit.scenario.criteria ?? [])
    refuseUnconfirmed(before.get(criterion.id ?? ''), criterion, edit.confirmChecks);
  return saveScenario(state, id, edit, validator);
}

export function duplicateScenario(state: SuiteState, id: string, validator: SuiteValidator): SuiteEvent[] {
  const { value } = scenarioPart(state, id);
  const scenario = { ...asWritten(value), id: undefined, name: `${value.name.slice(0, 490)} (copy)` };
  return addScenario(
    state,
    { scenario, sharedCriteria: sharedWith(state, id).map((criterion) => criterion.id) },
    validator,
  );
}

export function archiveScenario(state: SuiteState, id: string, revision: number): SuiteEvent[] {
  return scenarioPart(state, id, revision).active
    ? [{ type: 'ScenarioArchived', data: { scenarioId: id, pushed: false } }]
    : [];
}

export function restoreScenario(
  state: SuiteState,
  id: string,
  revision: number,
  validator: SuiteValidator,
): SuiteEvent[] {
  return save(state, { scenario: { value: scenarioPart(state, id, revision).value, path } }, validator);
}

export function editResponse(
  state: SuiteState,
  id: string,
  edit: ResponseEdit,
  validator: SuiteValidator,
): SuiteEvent[] {
  const { tool, rule: index = 0, step = 0, response } = edit;
  const scenario = activeScenario(state, id, edit.revision);
  const { toolResponses = {} } = scenario;
  const saved = rulesFor(tool, toolResponses);
  const rules: ToolRule[] = saved.length ? saved : [{}];
  const rule = rules[index];
  if (!rule || step >= (rule.sequence?.length ?? 1)) {
    throw new Refusal('not_found', `\`${tool}\` has no such response in \`${id}\`. To add one, edit the scenario.`);
  }
  const { when, repeat } = rule;
  const edited = rule.sequence
    ? { ...rule, sequence: rule.sequence.with(step, response) }
    : { when, repeat, ...response };
  const value = { ...scenario, toolResponses: { ...toolResponses, [tool]: rules.with(index, edited) } };
  return save(state, { scenario: { value, path } }, validator);
}
