import type { EventData, PushedChanges, PushedSuite } from '@greenroom/contracts';
import type { Revisions, SavedCriterion, SuiteContents } from '@greenroom/definitions';
import { MOST_PROBLEMS, Refusal, type Problem } from '@greenroom/errors';
import type { AgentEvent, AgentState } from '../agent/agent-state.ts';
import { same } from '../same.ts';
import type { Description, Part, SuiteEvent, SuiteState } from './suite-state.ts';

export interface Push extends SuiteContents {
  description: Description;
  /** The revisions that the file has seen. Later edits are not overwritten. */
  seen?: Revisions | 'all';
}

const WHAT_NEXT = 'Take the edits with `greenroom pull`, or replace them with `greenroom push --force`.';

function refuseOverwriting(problems: Problem[]): void {
  if (!problems.length) return;
  const message = 'This would overwrite edits made in the workspace or through the API.';
  throw new Refusal('edited_elsewhere', `${message} ${WHAT_NEXT}`, problems.slice(0, MOST_PROBLEMS));
}

/** A revision past the latest was pulled from another installation, so the file has seen none of the edits here. */
export function seenUpTo(seen: Push['seen'], stream: keyof Revisions, latest: number): number {
  if (seen === 'all') return latest;
  return seen && seen[stream] <= latest ? seen[stream] : 0;
}

/** Proposes the file's agent as the draft, unless that would undo an edit which the file has not seen. */
export function proposeDraft(
  state: AgentState,
  proposal: EventData['DraftProposed'],
  seen: Push['seen'],
): AgentEvent[] {
  const { agent, suiteId } = proposal;
  if (same(state.draft, agent)) return [];
  const { pushedWith = suiteId } = state;
  if (pushedWith !== suiteId && seen !== 'all') {
    const message = `This would also change the agent of the suite \`${pushedWith}\`, which shares it. Change it in that suite's file, or for both with \`greenroom push --force\`.`;
    throw new Refusal('already_exists', message, [{ code: 'duplicate', path: ['agent'], message }]);
  }
  if (!state.pushed && state.revision > seenUpTo(seen, 'agent', state.revision)) {
    refuseOverwriting([
      { code: 'edited_elsewhere', path: ['agent'], message: `The agent was edited outside this file. ${WHAT_NEXT}` },
    ]);
  }
  return [{ type: 'DraftProposed', data: proposal }];
}

/** Narrows `appliesTo` to the scenarios in a file, since a file cannot name archived ones. */
export function assignedAmong(criterion: SavedCriterion, isInFile: (scenarioId: string) => unknown): SavedCriterion {
  const { appliesTo } = criterion;
  return Array.isArray(appliesTo) ? { ...criterion, appliesTo: appliesTo.filter(isInFile) } : criterion;
}

/** The saves, removals and reordering that turn the stored parts into those of the file. */
function difference<T extends { id: string }>(held: Map<string, Part<T>>, given: T[], shown = (value: T) => value) {
  const ids = given.map(({ id }) => id);
  const kept = new Set(ids);
  const orderAfterSaving = [...new Set([...held.keys(), ...ids])].filter((id) => kept.has(id));
  const saved = given
    .map((value, index) => ({ value, index, before: held.get(value.id) }))
    .filter(({ value, before }) => !before?.active || !same(shown(before.value), value));
  const removed = [...held.values()].filter(({ active, value }) => active && !kept.has(value.id));
  return { saved, removed, order: same(orderAfterSaving, ids) ? undefined : ids };
}

/** Makes the suite exactly what the file says, unless that would undo an edit which the file has not seen. */
export function push(state: SuiteState, { description, scenarios, criteria, seen }: Push): SuiteEvent[] {
  const events: SuiteEvent[] = [];
  const conflicts: Problem[] = [];
  const limit = seenUpTo(seen, 'suite', state.revision);
  const replace = (part: Part<unknown> | undefined, name: string, path: Problem['path'], event: SuiteEvent) => {
    events.push(event);
    if (!part || part.pushed || part.revision <= limit) return;
    const change = `${part.active ? 'edited' : 'removed'} by ${part.changedBy} at ${part.changedAt}`;
    conflicts.push({
      code: 'edited_elsewhere',
      path,
      message: `${name} was ${change}, outside this file. ${WHAT_NEXT}`,
    });
  };
  const pushed = true;

  if (!same(state.description?.value, description)) {
    const differs = (field: keyof Description) => !same(state.description?.value[field], description[field]);
    const key = differs('guidance') ? 'guidance' : (differs('world') || differs('sandbox')) && 'world';
    const name = key ? `The suite, whose ${key} differs,` : 'The suite';
    replace(state.description, name, [key || 'name'], { type: 'SuiteDescribed', data: { ...description, pushed } });
  }
  const ofScenarios = difference(state.scenarios, scenarios);
  for (const { value: scenario, index, before } of ofScenarios.saved) {
    replace(before, `\`${scenario.id}\``, ['scenarios', index], { type: 'ScenarioSaved', data: { scenario, pushed } });
  }
  for (const part of ofScenarios.removed) {
    const scenarioId = part.value.id;
    replace(part, `\`${scenarioId}\``, ['scenarios'], { type: 'ScenarioArchived', data: { scenarioId, pushed } });
  }
  if (ofScenarios.order) events.push({ type: 'ScenariosOrdered', data: { scenarioIds: ofScenarios.order } });

  const inFile = new Set(scenarios.map(({ id }) => id));
  const ofCriteria = difference(state.criteria, criteria, (criterion) =>
    assignedAmong(criterion, (id) => inFile.has(id)),
  );
  for (const { value: criterion, index, before } of ofCriteria.saved) {
    replace(before, `\`${criterion.id}\``, ['criteria', index], {
      type: 'CriterionSaved',
      data: { criterion, pushed },
    });
  }
  for (const part of ofCriteria.removed) {
    const criterionId = part.value.id;
    replace(part, `\`${criterionId}\``, ['criteria'], { type: 'CriterionRemoved', data: { criterionId, pushed } });
  }
  if (ofCriteria.order) events.push({ type: 'CriteriaOrdered', data: { criterionIds: ofCriteria.order } });

  refuseOverwriting(conflicts);
  return events;
}

/** What the events of a push do to the suite. */
export function changesOf(
  state: SuiteState,
  events: SuiteEvent[],
): Pick<PushedSuite, 'scenarios' | 'criteria' | 'settingsChanged'> {
  const none = (): PushedChanges => ({ added: [], changed: [], removed: [] });
  const changes = { scenarios: none(), criteria: none(), settingsChanged: false };
  const saved = (kind: 'scenarios' | 'criteria', id: string) =>
    changes[kind][state[kind].get(id)?.active ? 'changed' : 'added'].push(id);
  for (const { type, data } of events) {
    if (type === 'ScenarioSaved') saved('scenarios', data.scenario.id);
    if (type === 'CriterionSaved') saved('criteria', data.criterion.id);
    if (type === 'ScenarioArchived') changes.scenarios.removed.push(data.scenarioId);
    if (type === 'CriterionRemoved') changes.criteria.removed.push(data.criterionId);
    if (type === 'SuiteDescribed') changes.settingsChanged = true;
  }
  return changes;
}
