import { Controller } from '@nestjs/common';
import { MessagePattern } from '@nestjs/microservices';
import { EventLog } from '@greenroom/backend';
import {
  Points,
  pointStream,
  type Answer,
  type Asked,
  type ComparisonPoint,
  type StoredEvent,
} from '@greenroom/contracts';
import { planContents, withGuidance } from '@greenroom/definitions';
import { Refusal } from '@greenroom/errors';
import { Aggregates } from '@greenroom/service-kit';
import { newestFirst } from '../paging.ts';
import { outline } from '../plan/outline.ts';
import { Plans } from '../plan/plans.ts';
import { Store } from '../store.ts';
import { contentsIn } from '../suite/suite-state.ts';
import { planDifference } from './difference.ts';
import { PointPlans } from './point-plans.ts';

function evolvePoints(points: ComparisonPoint[], { data, version, time, actor }: StoredEvent<'PointSaved'>) {
  points.push({ id: String(version), ...data.point, savedAt: time, savedBy: actor });
  return points;
}

@Controller()
export class PointsController {
  private readonly points: Aggregates<ComparisonPoint[], 'PointSaved'>;

  constructor(
    private readonly store: Store,
    private readonly plans: Plans,
    private readonly pointPlans: PointPlans,
    log: EventLog,
  ) {
    this.points = new Aggregates(log, { initial: () => [], evolve: evolvePoints });
  }

  @MessagePattern(Points.save)
  async save({ caller, input }: Asked<typeof Points.save>): Answer<typeof Points.save> {
    const { planId, plan, version } = await this.plans.freeze(caller, input);
    const point = { name: input.name, planId, plan, scenarioCount: plan.version - 1, version };
    const { state, head } = await this.points.execute(pointStream(caller.tenant, input.suiteId), caller, () => [
      { type: 'PointSaved', data: { point } },
    ]);
    return state[head.version - 1]!;
  }

  @MessagePattern(Points.get)
  async get({ caller, input: { suiteId, pointId } }: Asked<typeof Points.get>): Answer<typeof Points.get> {
    const { state } = await this.points.load(pointStream(caller.tenant, suiteId));
    const point = state.find(({ id }) => id === pointId);
    if (!point) throw new Refusal('not_found', `The suite has no comparison point \`${pointId}\`.`);
    return point;
  }

  @MessagePattern(Points.list)
  async list({ caller, input }: Asked<typeof Points.list>): Answer<typeof Points.list> {
    await this.store.description(caller.tenant, input.suiteId);
    const { state } = await this.points.load(pointStream(caller.tenant, input.suiteId));
    const { after, last, next } = newestFirst(input, state.length);
    return { items: state.slice(after, last).reverse(), next };
  }

  @MessagePattern(Points.difference)
  async difference({ caller, input }: Asked<typeof Points.difference>): Answer<typeof Points.difference> {
    const { planId } = await this.get({ caller, input });
    const { guidance, ...contents } = await this.store.fromSuite(caller.tenant, input.suiteId, (state) => ({
      ...contentsIn(state),
      guidance: state.description.value.guidance,
    }));
    const today = withGuidance(planContents(contents), guidance);
    return planDifference(await this.plans.read(caller.tenant, planId), today);
  }

  @MessagePattern(Points.comparison)
  async comparison({ caller, input }: Asked<typeof Points.comparison>): Answer<typeof Points.comparison> {
    const sides = await this.sides({ caller, input });
    return { ...sides, ...(await this.pointPlans.toPlay(caller, input.suiteId, sides.point)) };
  }

  @MessagePattern(Points.preview)
  async preview({ caller, input }: Asked<typeof Points.preview>): Answer<typeof Points.preview> {
    const sides = await this.sides({ caller, input });
    return { ...sides, scenarios: (await this.plans.read(caller.tenant, sides.point.planId)).map(outline) };
  }

  /** The point, and what is compared with it. Today's guidance is no part of that: the point's plan has its own. */
  private async sides({ caller, input }: Asked<typeof Points.comparison>) {
    const point = await this.get({ caller, input });
    const { suiteName, version, models } = await this.plans.subject(caller.tenant, input);
    return { suiteName, version, models, point };
  }
}
