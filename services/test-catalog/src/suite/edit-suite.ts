import type { SuiteEdit, SuiteView } from '@greenroom/contracts';
import { asWritten, guidanceIfAny, type Agent, type Suite, type SuiteContents } from '@greenroom/definitions';
import { Refusal } from '@greenroom/errors';
import { idFromName } from '../names.ts';
import { refuseStale } from '../revisions.ts';
import { same } from '../same.ts';
import { assignedAmong } from './push.ts';
import { contentsIn, type Description, type ExistingSuite, type SuiteEvent, type SuiteState } from './suite-state.ts';

export const nameTaken = (name: string) =>
  new Refusal('already_exists', `A suite was already created as \`${name}\`. Open it, or choose another name.`);

export function createSuite(state: SuiteState, description: Description, copied?: SuiteContents): SuiteEvent[] {
  if (state.description) throw nameTaken(description.name);
  const pushed = false;
  return [
    { type: 'SuiteDescribed', data: { ...description, pushed } },
    ...(copied?.scenarios ?? []).map((scenario): SuiteEvent => ({ type: 'ScenarioSaved', data: { scenario, pushed } })),
    ...(copied?.criteria ?? []).map((criterion): SuiteEvent => ({
      type: 'CriterionSaved',
      data: { criterion, pushed },
    })),
  ];
}

export function editSuite(
  { description, revision }: ExistingSuite,
  edit: SuiteEdit,
  world?: Pick<Description, 'world' | 'sandbox'>,
): SuiteEvent[] {
  const before = description.value;
  refuseStale(before.name, description, edit.revision, revision);
  const { name = before.name, models = before.models, guidance = before.guidance, archived = before.archived } = edit;
  const after = { ...before, name, models, guidance: guidanceIfAny(guidance), archived, ...world };
  return same(before, after) ? [] : [{ type: 'SuiteDescribed', data: { ...after, pushed: false } }];
}

export function suiteView(
  id: string,
  { description, revision, changedAt, changedBy, activeCount }: ExistingSuite,
): SuiteView {
  return { id, ...description.value, revision, changedAt, changedBy, scenarioCount: activeCount };
}

/** The active scenarios and criteria, with no mention of an archived scenario. */
export function standaloneContents(state: SuiteState): SuiteContents {
  const { criteria, scenarios } = contentsIn(state);
  return {
    criteria: criteria.map((criterion) => assignedAmong(criterion, (id) => state.scenarios.get(id)?.active)),
    scenarios,
  };
}

/** The suite as a file, but for its world, which is stored apart. Pushing it changes nothing. */
export function pull(id: string, state: ExistingSuite, agent: { draft: Agent; revision: number }): Suite {
  const { name, models, guidance } = state.description.value;
  const { criteria, scenarios } = standaloneContents(state);
  return {
    ...(id !== idFromName(name) && { id }),
    name,
    pulled: { suite: state.revision, agent: agent.revision },
    agent: agent.draft,
    ...(Object.keys(models).length > 0 && { models }),
    ...(guidance && { guidance }),
    ...(criteria.length > 0 && { criteria: criteria.map(asWritten) }),
    scenarios: scenarios.map(asWritten),
  };
}
