import { hash } from 'node:crypto';
import { Injectable } from '@nestjs/common';
import { beginStream, EventLog, headOf } from '@greenroom/backend';
import { planStream, type Caller, type FrozenPlan, type NewEvent, type PlanRequest } from '@greenroom/contracts';
import { planContents, select, type Agent, type Guidance, type PlannedScenario } from '@greenroom/definitions';
import { MOST_PROBLEMS, prefixed, Refusal } from '@greenroom/errors';
import { scenarioPages } from '@greenroom/queries';
import { Vocabulary } from '@greenroom/suite-validation';
import { Store } from '../store.ts';
import { contentsIn, type ExistingSuite } from '../suite/suite-state.ts';

/** After a tool is renamed, a check that it is never called would pass for ever. */
function refuseStaleChecks(scenarios: PlannedScenario[], agent: Agent): void {
  const vocabulary = new Vocabulary(agent);
  const problems = scenarios
    .values()
    .flatMap(({ id, criteria }) =>
      criteria.flatMap((criterion) =>
        vocabulary.criterionProblems(criterion).map((problem) => ({
          code: problem.code,
          path: [],
          ...prefixed(`\`${id}\`, \`${criterion.id}\`: `, problem),
        })),
      ),
    )
    .take(MOST_PROBLEMS)
    .toArray();
  if (problems.length)
    throw new Refusal('invalid', "Some checks no longer fit the agent's draft. Edit them, or the agent.", problems);
}

@Injectable()
export class Plans {
  constructor(
    private readonly store: Store,
    private readonly log: EventLog,
  ) {}

  /** The suite, its models and the agent's version, as they are now or as a push left them. */
  async subject(tenant: string, { suiteId, revision, version: number }: PlanRequest) {
    const take = (state: ExistingSuite) => ({
      ...state.description.value,
      contents: contentsIn(state),
      pin: state.pinnedDraft,
    });
    const { name, agentId, models, guidance, archived, contents, pin } = await this.store.fromSuite(
      tenant,
      suiteId,
      take,
      revision,
    );
    if (archived) throw new Refusal('archived', `\`${name}\` is archived. Restore it first.`);
    const version = await this.store.version(tenant, agentId, { number, revision: revision && pin });
    return { suiteName: name, version, models, guidance, contents };
  }

  /** What a run would be made of. It refuses a selection whose run would prove nothing. */
  async gather(tenant: string, request: PlanRequest) {
    const { contents, ...subject } = await this.subject(tenant, request);
    const { selected: scenarios, problems } = select(planContents(contents), request);
    if (problems.length) throw new Refusal('invalid', 'This cannot run as it is.', problems);
    if (!scenarios.length)
      throw new Refusal('invalid', 'No scenario is selected. Choose some, or give no selection to run all.');
    if (request.version === undefined) refuseStaleChecks(scenarios, subject.version.agent);
    return { ...subject, scenarios };
  }

  async freeze(caller: Caller, request: PlanRequest): Promise<FrozenPlan> {
    const { scenarios, guidance, ...subject } = await this.gather(caller.tenant, request);
    return { ...(await this.write(caller, request.suiteId, scenarios, guidance)), ...subject };
  }

  /** Each scenario comes with the plan's guidance. */
  async read(tenant: string, planId: string): Promise<PlannedScenario[]> {
    return (await Array.fromAsync(scenarioPages(this.log, planStream(tenant, planId)))).flat();
  }

  /** Stores a plan under the hash of its contents, unless it is there already. */
  async write(
    caller: Caller,
    suiteId: string,
    scenarios: PlannedScenario[],
    guidance?: Guidance,
  ): Promise<Pick<FrozenPlan, 'planId' | 'plan'>> {
    const contents = guidance ? [suiteId, scenarios, guidance] : [suiteId, scenarios];
    const planId = hash('sha256', JSON.stringify(contents)).slice(0, 32);
    const stream = planStream(caller.tenant, planId);
    const last = await this.log.last(stream);
    if (last) return { planId, plan: headOf(last) };
    const events: NewEvent[] = [
      { type: 'PlanFrozen', data: { suiteId, scenarioCount: scenarios.length, guidance } },
      ...scenarios.map((scenario) => ({ type: 'ScenarioFrozen' as const, data: { scenario } })),
    ];
    const plan = (await beginStream(this.log, stream, events, caller)) ?? headOf(await this.log.last(stream));
    return { planId, plan };
  }
}
