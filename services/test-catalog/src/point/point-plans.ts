import { Injectable } from '@nestjs/common';
import { EventLog } from '@greenroom/backend';
import { suiteStream, type Caller, type ComparisonPoint, type FrozenPlan } from '@greenroom/contracts';
import type { PlannedCriterion, PlannedScenario } from '@greenroom/definitions';
import { Plans } from '../plan/plans.ts';
import { SuiteStore } from '../suite/suite-store.ts';
import type { SuiteEventType } from '../suite/suite-state.ts';

/**
 * Gives the plan that a comparison with a point plays. A point from an earlier release does not say which of its
 * criteria are shared. Played as it is, each one that never arose would leave its conversation unresolved.
 */
@Injectable()
export class PointPlans {
  constructor(
    private readonly suites: SuiteStore,
    private readonly plans: Plans,
    private readonly log: EventLog,
  ) {}

  /** A plan of these scenarios of the point's, in which shared criteria have `shared: true`: its own, if that is one. */
  async toPlay(
    caller: Caller,
    suiteId: string,
    point: ComparisonPoint,
    scenarios: PlannedScenario[],
  ): Promise<Pick<FrozenPlan, 'planId' | 'plan'>> {
    const lacksMarks = (sharedIds: Set<string>) =>
      scenarios.some(({ criteria }) => criteria.some((criterion) => lacksMark(criterion, sharedIds)));

    // Checking against every criterion that was ever shared is cheap, and rules out nearly all points.
    const { everShared, lastErasure } = await this.suites.read(caller.tenant, suiteId, (state) => ({
      everShared: new Set(state.criteria.keys()),
      lastErasure: state.lastErasure,
    }));
    const sharedThen = lacksMarks(everShared)
      ? await this.sharedAt(caller.tenant, suiteId, point.savedAt)
      : new Set<string>();
    if (scenarios.length === point.scenarioCount && !lacksMarks(sharedThen))
      return { planId: point.planId, plan: point.plan };

    const marked = scenarios.map(({ guidance: _guidance, world: _world, ...scenario }) => ({
      ...scenario,
      criteria: scenario.criteria.map((one) => (lacksMark(one, sharedThen) ? { ...one, shared: true } : one)),
    }));
    const { guidance, world } = scenarios[0]!;
    return this.plans.write(caller, suiteId, { scenarios: marked, guidance, world, lastErasure });
  }

  /** The ids of the suite's shared criteria at that time. */
  private async sharedAt(tenant: string, suiteId: string, time: string): Promise<Set<string>> {
    const ids = new Set<string>();
    for await (const page of this.log.pages<SuiteEventType>(suiteStream(tenant, suiteId))) {
      for (const event of page) {
        if (event.time > time) return ids;
        if (event.type === 'CriterionSaved') ids.add(event.data.criterion.id);
        if (event.type === 'CriterionRemoved') ids.delete(event.data.criterionId);
      }
    }
    return ids;
  }
}

const lacksMark = ({ id, text, shared }: PlannedCriterion, sharedIds: Set<string>): boolean =>
  Boolean(text) && !shared && sharedIds.has(id);
