import { refuseIfAny } from '@greenroom/errors';
import { canFail, type Criterion, type PlannedCriterion, type SharedCriterion } from './criterion.ts';
import { criterionIdBase, scenarioIdBase, withIds } from './ids.ts';
import { asStored, asWritten, isLiteral } from './placeholders.ts';
import { isFullyScripted, type PlannedScenario, type Scenario } from './scenario.ts';
import type { Suite } from './suite.ts';

const DEFAULT_MAX_TURNS = 10;
const MAX_SHARED_MIB = 128;

/** As the catalog keeps them: with ids, and otherwise as written. */
export type SavedCriterion = SharedCriterion & { id: string };
export type SavedScenario = Omit<Scenario, 'criteria'> & { id: string; criteria?: PlannedCriterion[] };

export interface SuiteContents {
  criteria: SavedCriterion[];
  scenarios: SavedScenario[];
}

export function withCriterionIds(
  scenario: Scenario & { id: string },
  isShared: (id: string) => boolean,
): SavedScenario {
  const { criteria } = scenario;
  return criteria
    ? { ...scenario, criteria: withIds(criteria, criterionIdBase, isShared) }
    : (scenario as SavedScenario);
}

/** A suite's criteria and scenarios, in order, each with its id. */
export function contentsOf(suite: Pick<Suite, 'criteria' | 'scenarios'>): SuiteContents {
  const own = new Set(suite.scenarios.flatMap(({ criteria = [] }) => criteria.map(({ id }) => id)));
  const criteria = withIds(suite.criteria ?? [], criterionIdBase, (id) => own.has(id));
  const shared = new Set(criteria.map(({ id }) => id));
  const scenarios = withIds(suite.scenarios, scenarioIdBase);
  return {
    criteria: criteria.map((criterion) => asStored(criterion)),
    scenarios: scenarios.map((scenario) => asStored(withCriterionIds(scenario, (id) => shared.has(id)))),
  };
}

/** Makes a function that gives the shared criteria which apply to a scenario. */
export function sharedCriteriaOf(criteria: Iterable<SavedCriterion>): (scenarioId: string) => PlannedCriterion[] {
  const forAll: PlannedCriterion[] = [];
  const forChosen = new Map<string, PlannedCriterion[]>();
  for (const { appliesTo = 'all', ...fields } of criteria) {
    const criterion = fields.text ? { ...fields, shared: true } : fields;
    if (appliesTo === 'all') forAll.push(criterion);
    else for (const id of new Set(appliesTo)) forChosen.set(id, [...(forChosen.get(id) ?? []), criterion]);
  }
  return (scenarioId) => forAll.concat(forChosen.get(scenarioId) ?? []);
}

/** A run gives each scenario the shared criteria that apply to it, so a small suite can make a huge plan. */
export function refuseOversized({ criteria, scenarios }: SuiteContents): void {
  let size = 0;
  for (const { appliesTo = 'all', ...criterion } of criteria) {
    size += JSON.stringify(criterion).length * (appliesTo === 'all' ? scenarios : appliesTo).length;
  }
  if (size <= MAX_SHARED_MIB * 2 ** 20) return;
  const message = `Counted once for each scenario, the shared criteria exceed ${MAX_SHARED_MIB} MiB. Split the suite.`;
  refuseIfAny([{ code: 'limit_exceeded', path: ['criteria'], message }]);
}

/** The scenario in another group, or in none. */
export function inGroup(scenario: SavedScenario, group: string | undefined): SavedScenario {
  if (scenario.group === group) return scenario;
  const { id, name, group: _, ...rest } = scenario;
  return { id, name, ...(group && { group }), ...rest };
}

/** A script is sent whole. */
const turnsAllowed = ({ script = [], maxTurns = script.length + DEFAULT_MAX_TURNS }: Scenario): number =>
  Math.max(maxTurns, script.length);

/** The last turn that a conversation of the scenario can reach. */
export const mostTurnsOf = (scenario: Scenario): number =>
  isFullyScripted(scenario) ? scenario.script!.length : turnsAllowed(scenario);

export function planContents({ criteria, scenarios }: SuiteContents): PlannedScenario[] {
  refuseOversized({ criteria, scenarios });
  const sharedWith = sharedCriteriaOf(criteria);
  // Beside a scenario whose placeholders are filled, a criterion has to say that its own are not.
  const sharedWithMarked = criteria.some(isLiteral)
    ? sharedCriteriaOf(criteria.map((criterion) => (criterion.placeholders ? criterion : asWritten(criterion))))
    : sharedWith;
  return scenarios.map((scenario) => ({
    ...scenario,
    maxTurns: turnsAllowed(scenario),
    channels: scenario.channels ?? ['chat'],
    criteria: (scenario.placeholders ? sharedWithMarked : sharedWith)(scenario.id).concat(scenario.criteria ?? []),
  }));
}

/** The suite's scenarios as a run would play them, in the same order. */
export const planScenarios = (suite: Pick<Suite, 'criteria' | 'scenarios'>): PlannedScenario[] =>
  planContents(contentsOf(suite));

/** What a suite gives all of its scenarios. */
export type SuiteWide = Pick<PlannedScenario, 'guidance' | 'world'>;

/** A plan stores its guidance and its world once. Whoever reads the plan hands them out with each scenario. */
export const withSuiteWide = (scenarios: PlannedScenario[], { guidance, world }: SuiteWide): PlannedScenario[] =>
  (guidance ?? world)
    ? scenarios.map((scenario) => ({ ...scenario, ...(guidance && { guidance }), ...(world && { world }) }))
    : scenarios;

/**
 * A scenario without what must not count as a change between two plans: its group, which is a label, and the marks on
 * its shared criteria, which plans from earlier releases lack.
 */
export const comparable = ({ group: _group, ...scenario }: PlannedScenario): PlannedScenario => ({
  ...scenario,
  criteria: scenario.criteria.map(({ shared: _shared, ...criterion }) => criterion),
});

export const isRunnable = (criteria: readonly Criterion[]): boolean =>
  criteria.some((criterion) => criterion.required !== false && canFail(criterion));
