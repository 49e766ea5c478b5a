import {
  asStored,
  hasChecks,
  isLiteral,
  MAX_SCENARIOS,
  MAX_SHARED_CRITERIA,
  onDay,
  today,
  type Criterion,
  type SavedCriterion,
  type SavedScenario,
} from '@greenroom/definitions';
import { hinted, key, prefixed, Refusal, within, type Problem } from '@greenroom/errors';
import { contradiction, unknownAssignees, type SuiteValidator } from '@greenroom/suite-validation';
import { appliesTo } from '../criterion/assignment.ts';
import { same } from '../same.ts';
import { activeIn, type Part, type SuiteEvent, type SuiteState } from './suite-state.ts';

/** What one save changes. Each path says where in the request a problem with it is. */
export interface Save {
  scenario?: { value: SavedScenario; path: Problem['path'] };
  criteria?: { value: SavedCriterion; path: Problem['path'] }[];
}

/** After a criterion is reworded, its checks may no longer test what it says, so the author must confirm them. */
export function refuseUnconfirmed(
  before: Criterion | undefined,
  after: Criterion,
  confirmed: boolean | undefined,
): void {
  if (confirmed || !before || before.text === after.text || !hasChecks(before) || !hasChecks(after)) return;
  const text = hinted`The wording of \`${before.id!}\` changed. Confirm that its checks still fit${key('confirmChecks')}.`;
  throw new Refusal('checks_unconfirmed', text.message, [
    { code: 'checks_unconfirmed', path: ['confirmChecks'], ...text },
  ]);
}

function* problemsIn(
  state: SuiteState,
  { scenario, criteria = [] }: Save,
  validator: SuiteValidator,
): Generator<Problem> {
  const known = {
    has: (id: string) => id === scenario?.value.id || state.scenarios.has(id),
    keys: () => state.scenarios.keys(),
  };
  for (const { value: criterion, path } of criteria) {
    yield* within(path, validator.inShared(criterion));
    yield* unknownAssignees(path, criterion, known);
    for (const other of (criterion.returns ?? criterion.placeholders) ? activeIn(state.scenarios) : []) {
      if (other.id === scenario?.value.id || !appliesTo(criterion, other.id)) continue;
      for (const problem of within(path, validator.inSharing(criterion, other)))
        yield { ...problem, ...prefixed(`In \`${other.id}\`: `, problem) };
      const { criteria: filled, toolResponses } = onDay({ ...other, criteria: [criterion] }, today());
      const found = !validator.mayReachWorld(criterion) && contradiction(filled[0]!, toolResponses);
      if (found) yield { code: found.code, path: [...path, 'returns'], ...prefixed(`In \`${other.id}\`: `, found) };
    }
  }
  if (!scenario) return;
  const shared = new Map(
    [...activeIn(state.criteria), ...criteria.map(({ value }) => value)].map((one) => [one.id, one]),
  );
  const applying = [...shared.values()].filter((criterion) => appliesTo(criterion, scenario.value.id));
  yield* validator.inScenario(scenario.path, scenario.value, applying, (id) => shared.has(id));
}

function refuseOverLimits(state: SuiteState, { scenario, criteria = [] }: Save): void {
  if (scenario && !state.scenarios.get(scenario.value.id)?.active && state.activeCount >= MAX_SCENARIOS) {
    throw new Refusal(
      'too_large',
      `A suite holds at most ${MAX_SCENARIOS} scenarios. Archive some, or start another suite.`,
    );
  }
  if (
    criteria.some(({ value }) => !state.criteria.get(value.id)?.active) &&
    activeIn(state.criteria).length >= MAX_SHARED_CRITERIA
  ) {
    throw new Refusal('too_large', `A suite holds at most ${MAX_SHARED_CRITERIA} shared criteria. Remove some.`);
  }
}

/** Placeholders are filled unless the edit says not to, or what it replaces held them as plain text. */
function marked<T extends SavedScenario | SavedCriterion>(
  held: Map<string, Part<T>>,
  { value, path }: { value: T; path: Problem['path'] },
) {
  const before = held.get(value.id)?.value;
  return { value: asStored(value, !before || !isLiteral(before)), path };
}

/** Every edit of a scenario or a criterion ends here: all of it is saved, in one commit, or none. */
export function save(state: SuiteState, edit: Save, validator: SuiteValidator): SuiteEvent[] {
  const changes = {
    scenario: edit.scenario && marked(state.scenarios, edit.scenario),
    criteria: edit.criteria?.map((criterion) => marked(state.criteria, criterion)),
  };
  refuseOverLimits(state, changes);
  validator.refuse(problemsIn(state, changes, validator));
  const events: SuiteEvent[] = [];
  const scenario = changes.scenario?.value;
  const held = scenario && state.scenarios.get(scenario.id);
  if (scenario && !(held?.active && same(held.value, scenario)))
    events.push({ type: 'ScenarioSaved', data: { scenario, pushed: false } });
  for (const { value: criterion } of changes.criteria ?? []) {
    const before = state.criteria.get(criterion.id);
    if (!(before?.active && same(before.value, criterion)))
      events.push({ type: 'CriterionSaved', data: { criterion, pushed: false } });
  }
  return events;
}
