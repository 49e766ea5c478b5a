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
import { planContents, Refusal } from '@greenroom/documents';
import { Aggregates } from '@greenroom/service-kit';
import { newestFirst } from '../paging.ts';
import { outline } from '../plan/outline.ts';
import { Plans } from '../plan/plans.ts';
import { Store } from '../store.ts';
import { contentsIn } from '../suite/suite-state.ts';
import { planDifference } from './difference.ts';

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
    const today = planContents(await this.store.fromSuite(caller.tenant, input.suiteId, contentsIn));
    return planDifference(await this.plans.read(caller.tenant, planId), today);
  }

  @MessagePattern(Points.comparison)
  async comparison({ caller, input }: Asked<typeof Points.comparison>): Answer<typeof Points.comparison> {
    const point = await this.get({ caller, input });
    const { suiteName, version, models } = await this.plans.subject(caller.tenant, input);
    return { planId: point.planId, plan: point.plan, suiteName, version, models, point };
  }

  @MessagePattern(Points.preview)
  async preview({ caller, input }: Asked<typeof Points.preview>): Answer<typeof Points.preview> {
    const comparison = await this.comparison({ caller, input });
    return { ...comparison, scenarios: (await this.plans.read(caller.tenant, comparison.planId)).map(outline) };
  }
}
