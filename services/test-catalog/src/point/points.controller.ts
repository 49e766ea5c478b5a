import { Controller } from '@nestjs/common';
import { MessagePattern } from '@nestjs/microservices';
import { EventLog, headOf } from '@greenroom/backend';
import {
  Points,
  pointStream,
  type Answer,
  type Asked,
  type ComparisonPoint,
  type StoredEvent,
} from '@greenroom/contracts';
import { planContents, withSuiteWide } from '@greenroom/definitions';
import { Refusal } from '@greenroom/errors';
import { appendLast } from '@greenroom/service-kit';
import { newestFirst } from '../paging.ts';
import { outline } from '../plan/outline.ts';
import { Plans, refuseStaleChecks, selectOrRefuse } from '../plan/plans.ts';
import { SuiteStore } from '../suite/suite-store.ts';
import { contentsIn } from '../suite/suite-state.ts';
import { planDifference } from './difference.ts';
import { PointPlans } from './point-plans.ts';

const STALE_POINT =
  "Some of the point's checks do not fit the candidate, so they could pass it for nothing. Save a new point, or select other scenarios.";

function pointOf({ data, version, time, actor }: StoredEvent<'PointSaved'>): ComparisonPoint {
  return { id: String(version), ...data.point, savedAt: time, savedBy: actor };
}

@Controller()
export class PointsController {
  constructor(
    private readonly suites: SuiteStore,
    private readonly plans: Plans,
    private readonly pointPlans: PointPlans,
    private readonly log: EventLog,
  ) {}

  @MessagePattern(Points.save)
  async save({ caller, input }: Asked<typeof Points.save>): Answer<typeof Points.save> {
    const { version, ...contents } = await this.plans.gather(caller.tenant, input);
    const plan = await this.plans.write(caller, input.suiteId, contents);
    const point = { name: input.name, ...plan, scenarioCount: contents.scenarios.length, version };
    const stream = pointStream(caller.tenant, input.suiteId);
    const saved = await appendLast(this.log, stream, { type: 'PointSaved', data: { point } }, caller);
    return pointOf(saved as StoredEvent<'PointSaved'>);
  }

  @MessagePattern(Points.get)
  async get({ caller, input: { suiteId, pointId } }: Asked<typeof Points.get>): Answer<typeof Points.get> {
    const version = /^[1-9]\d{0,7}$/.test(pointId) ? Number(pointId) : 0;
    const [point] = version ? await this.read(caller.tenant, suiteId, version - 1, version) : [];
    if (!point) throw new Refusal('not_found', `The suite has no comparison point \`${pointId}\`.`);
    return point;
  }

  @MessagePattern(Points.list)
  async list({ caller: { tenant }, input }: Asked<typeof Points.list>): Answer<typeof Points.list> {
    await this.suites.summary(tenant, input.suiteId);
    const latest = headOf(await this.log.last(pointStream(tenant, input.suiteId))).version;
    const { after, last, next } = newestFirst(input, latest);
    return { items: (await this.read(tenant, input.suiteId, after, last)).reverse(), next };
  }

  @MessagePattern(Points.difference)
  async difference({ caller, input }: Asked<typeof Points.difference>): Answer<typeof Points.difference> {
    const { planId } = await this.get({ caller, input });
    const { description, ...contents } = await this.suites.read(caller.tenant, input.suiteId, (state) => ({
      ...contentsIn(state),
      description: state.description.value,
    }));
    const today = withSuiteWide(planContents(contents), description);
    return planDifference(await this.plans.readRemaining(caller.tenant, input.suiteId, planId), today);
  }

  @MessagePattern(Points.comparison)
  async comparison({ caller, input }: Asked<typeof Points.comparison>): Answer<typeof Points.comparison> {
    const { scenarios, ...sides } = await this.sides({ caller, input });
    return { ...sides, ...(await this.pointPlans.toPlay(caller, input.suiteId, sides.point, scenarios)) };
  }

  @MessagePattern(Points.preview)
  async preview({ caller, input }: Asked<typeof Points.preview>): Answer<typeof Points.preview> {
    const sides = await this.sides({ caller, input });
    return { ...sides, scenarios: sides.scenarios.map(outline) };
  }

  private async read(tenant: string, suiteId: string, after: number, last: number): Promise<ComparisonPoint[]> {
    const pages = await Array.fromAsync(this.log.pages(pointStream(tenant, suiteId), after, last));
    return pages.flat().flatMap((event) => (event.type === 'PointSaved' ? pointOf(event) : []));
  }

  /** The point, its selected scenarios, and the agent and models to compare with it. */
  private async sides({ caller, input }: Asked<typeof Points.comparison>) {
    const point = await this.get({ caller, input });
    const { suiteName, version, models, sandbox } = await this.plans.subject(caller.tenant, input);
    const scenarios = selectOrRefuse(await this.plans.readRemaining(caller.tenant, input.suiteId, point.planId), input);
    refuseStaleChecks(scenarios, version.agent, STALE_POINT);
    const needsSandbox = scenarios[0]?.world?.isSandbox;
    if (needsSandbox && !sandbox)
      throw new Refusal('invalid', 'The point was saved with a sandbox, and the suite now has none. Save a new point.');
    return { suiteName, version, models, sandbox: needsSandbox ? sandbox : undefined, point, scenarios };
  }
}
