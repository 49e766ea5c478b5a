import { labelOf } from '@greenroom/checks';
import { plainFields } from '@greenroom/json';
import type { Page, ResponseExample, ResponseExampleQuery, ScenarioQuery, ScenarioView } from '@greenroom/contracts';
import { asWritten, isRunnable, rulesFor, toolsOf, type Agent, type SavedScenario } from '@greenroom/definitions';
import { sharedWith } from '../criterion/assignment.ts';
import { pageOf, searchFor } from '../paging.ts';
import { lastChange, scenarioPart, type SuiteState } from '../suite/suite-state.ts';

export function scenarioView(state: SuiteState, id: string): ScenarioView {
  const part = scenarioPart(state, id);
  const sharedCriteria = sharedWith(state, id);
  const criteria = sharedCriteria.concat(part.value.criteria ?? []);
  // The view also shows which shared criteria apply, so it is as new as the newest of them.
  const revision = Math.max(
    part.revision,
    ...state.criteria
      .values()
      .filter(({ active }) => active)
      .map((one) => one.revision),
  );
  const labels = Object.fromEntries(criteria.map((criterion) => [criterion.id, labelOf(criterion)]));
  return {
    id,
    ...lastChange(part),
    revision,
    scenario: asWritten(part.value),
    sharedCriteria,
    labels,
    runnable: isRunnable(criteria),
    archived: !part.active,
  };
}

export function scenarioPage(state: SuiteState, query: ScenarioQuery): Page<ScenarioView> {
  const matches = searchFor(query.search);
  return pageOf(query, state.order.length, (position) => {
    const { value, active } = state.scenarios.get(state.order[position]!)!;
    const { id, name, group, persona, objective, script = [] } = value;
    const isListed = active !== Boolean(query.archived) && (query.group ?? group) === group;
    return isListed && matches(name, id, group, persona, objective, ...script) ? [scenarioView(state, id)] : [];
  });
}

function savedResponses({ id: scenarioId, name, toolResponses = {} }: SavedScenario, tool: string): ResponseExample[] {
  return rulesFor(tool, toolResponses).flatMap((rule) =>
    (rule.sequence ?? [rule]).map(({ outcome, returns, error, describe, delay }) => ({
      name,
      scenarioId,
      input: rule.when && plainFields(rule.when),
      response: { outcome, returns, error, describe, delay },
    })),
  );
}

/** The tool's own examples, and then the responses that scenarios have saved for it. */
export function responseExamples(state: SuiteState, agent: Agent, query: ResponseExampleQuery): Page<ResponseExample> {
  const { outcomes = [] } = toolsOf(agent).find(({ name }) => name === query.tool) ?? {};
  const examples = outcomes.flatMap(({ name: outcome, examples = [] }) =>
    examples.map(({ name = outcome, input, returns, error }) => ({
      name,
      input,
      response: { outcome, returns, error },
    })),
  );
  return pageOf(query, state.order.length + 1, (position) => {
    if (position === 0) return examples;
    const { value, active } = state.scenarios.get(state.order[position - 1]!)!;
    return active ? savedResponses(value, query.tool) : [];
  });
}
