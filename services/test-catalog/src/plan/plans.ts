import { hash } from 'node:crypto';
import { Injectable } from '@nestjs/common';
import { beginStream, EventLog, headOf } from '@greenroom/backend';
import {
  planStream,
  suiteStream,
  type Caller,
  type CriteriaRequest,
  type FrozenPlan,
  type EventData,
  type NewEvent,
  type PlanRequest,
} from '@greenroom/contracts';
import {
  hasFactPlaceholders,
  isPlatformCriterion,
  onDay,
  planContents,
  problemsThroughout,
  select,
  today,
  type Agent,
  type PlannedCriterion,
  type PlannedScenario,
  type SavedScenario,
  type SavedWorld,
  type SuiteWide,
} from '@greenroom/definitions';
import { MOST_PROBLEMS, prefixed, Refusal, type Problem } from '@greenroom/errors';
import { remainingPages, scenarioPages } from '@greenroom/queries';
import { stateCheckProblems, Vocabulary, worldCheckProblems } from '@greenroom/suite-validation';
import { AgentStore } from '../agent/agent-store.ts';
import { criteriaChangedSince } from './changed-criteria.ts';
import { withPlatformCriteria } from './platform-criteria.ts';
import { ScenarioContents } from '../suite/scenario-contents.ts';
import { SuiteStore } from '../suite/suite-store.ts';
import { contentsIn, type ExistingSuite, type ScenarioPart } from '../suite/suite-state.ts';

const SCENARIOS_PER_PAGE = 50;
const STALE_CHECKS = "Some checks no longer fit the agent's draft. Edit them, or the agent.";

interface PlanContents extends SuiteWide {
  scenarios: PlannedScenario[];
  /** What the scenarios were planned from, by id. Without it, each is stored whole, with its shared criteria. */
  parts?: Map<string, ScenarioPart>;
  /** The suite's. It is part of the plan's id, since a plan from before an erasure may have lost a scenario. */
  lastErasure: number | undefined;
}

/** A plan as it is stored: each shared criterion once, and for each scenario a reference to its content. */
function planEvents(
  header: Pick<EventData['PlanFrozen'], 'suiteId' | 'guidance' | 'world'>,
  scenarios: PlannedScenario[],
  contents: { value: SavedScenario; contentId: string }[],
): NewEvent[] {
  const places = new Map<PlannedCriterion, number>();
  const placeOf = (criterion: PlannedCriterion) => {
    if (!places.has(criterion)) places.set(criterion, places.size);
    return places.get(criterion)!;
  };
  const entries = scenarios.map(({ id: scenarioId, group, maxTurns, channels, criteria }, index) => {
    const { value, contentId } = contents[index]!;
    // A planned scenario's own criteria follow the shared ones.
    const shared = criteria.slice(0, criteria.length - (value.criteria?.length ?? 0)).map(placeOf);
    return { scenarioId, contentId, group, maxTurns, channels, shared };
  });
  const layout = { scenarioCount: entries.length, pageSize: SCENARIOS_PER_PAGE, criteria: [...places.keys()] };
  const events: NewEvent[] = [{ type: 'PlanFrozen', data: { ...header, ...layout } }];
  for (let first = 0; first < entries.length; first += SCENARIOS_PER_PAGE)
    events.push({ type: 'ScenariosListed', data: { entries: entries.slice(first, first + SCENARIOS_PER_PAGE) } });
  return events;
}

/** Refuses checks that name a tool which the draft no longer has. A `neverCalled` on it could never fail. */
export function refuseStaleChecks(scenarios: PlannedScenario[], agent: Agent, advice = STALE_CHECKS): void {
  const vocabulary = new Vocabulary(agent);
  refuseCriteria(scenarios, advice, (criterion) =>
    // A library is for many agents, and a tenant could not mend it.
    isPlatformCriterion(criterion) ? [] : vocabulary.criterionProblems(criterion),
  );
}

/** A world can be edited apart from the checks that read it. */
function refuseStaleStateChecks(scenarios: PlannedScenario[], world?: SavedWorld): void {
  refuseCriteria(
    scenarios,
    "Some checks no longer fit the suite's world. Edit them, or the world.",
    (criterion, scenario) => [
      ...problemsThroughout(criterion, (part) => worldCheckProblems(part, world)),
      ...stateCheckProblems(criterion, scenario, world),
    ],
  );
}

function refuseCriteria(
  scenarios: PlannedScenario[],
  advice: string,
  problemsOf: (criterion: PlannedCriterion, scenario: PlannedScenario) => Problem[],
): void {
  const problems = scenarios
    .values()
    .map((scenario) => onDay(scenario, today()))
    .flatMap((scenario) =>
      scenario.criteria.flatMap((criterion) =>
        problemsOf(criterion, scenario).map((problem) => ({
          code: problem.code,
          path: [],
          ...prefixed(`\`${scenario.id}\`, \`${criterion.id}\`: `, problem),
        })),
      ),
    )
    .take(MOST_PROBLEMS)
    .toArray();
  if (problems.length) throw new Refusal('invalid', advice, problems);
}

export function selectOrRefuse(planned: PlannedScenario[], request: PlanRequest): PlannedScenario[] {
  const { selected, problems } = select(planned, request);
  if (problems.length) throw new Refusal('invalid', 'This cannot run as it is.', problems);
  if (!selected.length)
    throw new Refusal('invalid', 'No scenario is selected. Choose some, or give no selection to run all.');
  return selected;
}

@Injectable()
export class Plans {
  constructor(
    private readonly suites: SuiteStore,
    private readonly agents: AgentStore,
    private readonly contents: ScenarioContents,
    private readonly log: EventLog,
  ) {}

  /** The suite, its models and the agent's version, as they are now or were at the given revisions. */
  async subject(tenant: string, { suiteId, revision, agentRevision, version: number }: PlanRequest) {
    const take = (state: ExistingSuite) => ({
      ...state.description.value,
      contents: contentsIn(state),
      parts: new Map(state.scenarios),
      pin: state.pinnedDraft,
      changedAt: state.changedAt,
      lastErasure: state.lastErasure,
    });
    const { name, agentId, models, guidance, world, sandbox, archived, contents, parts, pin, changedAt, lastErasure } =
      await this.suites.read(tenant, suiteId, take, revision);
    if (archived) throw new Refusal('archived', `\`${name}\` is archived. Restore it first.`);
    // An edit of the agent does not raise the suite's revision, so the latest one must mean the latest draft.
    const isEarlier = revision && revision < headOf(await this.log.last(suiteStream(tenant, suiteId))).version;
    const draft =
      agentRevision ?? (isEarlier ? await this.agents.revisionAt(tenant, agentId, changedAt, pin) : undefined);
    const version = await this.agents.version(tenant, agentId, { number, revision: draft });
    const planned = await withPlatformCriteria(this.log, tenant, contents);
    return { suiteName: name, version, models, guidance, world, sandbox, contents: planned, parts, lastErasure };
  }

  /** What a run would be made of. It refuses a selection whose run would prove nothing. */
  async gather(tenant: string, request: PlanRequest) {
    const { contents, ...subject } = await this.subject(tenant, request);
    const scenarios = selectOrRefuse(planContents(contents), request);
    if (request.version === undefined) refuseStaleChecks(scenarios, subject.version.agent);
    refuseStaleStateChecks(scenarios, subject.world);
    return { ...subject, scenarios };
  }

  async freeze(caller: Caller, request: PlanRequest): Promise<FrozenPlan> {
    const { suiteName, version, models, sandbox, ...contents } = await this.gather(caller.tenant, request);
    return { ...(await this.write(caller, request.suiteId, contents)), suiteName, version, models, sandbox };
  }

  /** A scenario that has been archived has no present criteria, so it has not changed. */
  async freezeChanges(caller: Caller, { suiteId, planId, scenarios: chosen, agent }: CriteriaRequest) {
    const { contents, models, guidance, world, parts, lastErasure } = await this.subject(caller.tenant, { suiteId });
    const played = await this.read(caller.tenant, planId);
    const hasChanged = criteriaChangedSince(played);
    const factsThen = new Map(played.map(({ id, facts }) => [id, facts]));
    const scenarios = planContents(contents).filter((scenario) => hasChanged({ ...scenario, guidance, world }));
    if (!scenarios.length) return { models };
    // The customer told the agent the facts of that time, so today's criteria are filled with those.
    for (const scenario of scenarios.filter(hasFactPlaceholders)) {
      scenario.facts = { ...scenario.facts, ...factsThen.get(scenario.id) };
      parts.delete(scenario.id);
    }

    const ids = chosen && new Set(chosen);
    const rescored = scenarios.filter(({ id }) => ids?.has(id) ?? true);
    const problems = rescored.length ? select(rescored, {}).problems.map((problem) => ({ ...problem, path: [] })) : [];
    if (problems.length) throw new Refusal('invalid', 'The run cannot be rescored.', problems);
    refuseStaleChecks(
      rescored,
      agent,
      "Some of today's checks do not fit the agent that this run tested. Start a new run.",
    );
    return {
      models,
      planId: (await this.write(caller, suiteId, { scenarios, guidance, world, parts, lastErasure })).planId,
    };
  }

  /** Each scenario comes with the plan's guidance and world. */
  async read(tenant: string, planId: string): Promise<PlannedScenario[]> {
    return (await Array.fromAsync(scenarioPages(this.log, planStream(tenant, planId)))).flat();
  }

  /** A point's scenarios, without those that have been erased. In a suite that has had no erasure, none may be missing. */
  async readRemaining(tenant: string, suiteId: string, planId: string): Promise<PlannedScenario[]> {
    if (!(await this.suites.read(tenant, suiteId, (state) => state.lastErasure))) return this.read(tenant, planId);
    return (await Array.fromAsync(remainingPages(this.log, planStream(tenant, planId)))).flat();
  }

  /** Stores a plan under the hash of its scenarios as they are played, unless it is there already. */
  async write(
    caller: Caller,
    suiteId: string,
    { scenarios, guidance, world, parts, lastErasure }: PlanContents,
  ): Promise<Pick<FrozenPlan, 'planId' | 'plan'>> {
    const hashed = [suiteId, scenarios, guidance, world, lastErasure].filter((part) => part !== undefined);
    const planId = hash('sha256', JSON.stringify(hashed)).slice(0, 32);
    const stream = planStream(caller.tenant, planId);
    const last = await this.log.last(stream);
    if (last) return { planId, plan: headOf(last) };

    const saved = scenarios.map((scenario) => parts?.get(scenario.id) ?? { value: scenario, source: undefined });
    // Those that an earlier release saved inside the suite's stream, or inside a plan, have no content stream yet.
    const unstored = saved.filter(({ source }) => typeof source !== 'string').map(({ value }) => value);
    const newIds = await this.contents.store(suiteStream(caller.tenant, suiteId), unstored, caller);
    let next = 0;
    const contents = saved.map(({ value, source }) => ({
      value,
      contentId: typeof source === 'string' ? source : newIds[next++]!,
    }));
    const events = planEvents({ suiteId, guidance, world }, scenarios, contents);
    const plan = (await beginStream(this.log, stream, events, caller)) ?? headOf(await this.log.last(stream));
    return { planId, plan };
  }
}
