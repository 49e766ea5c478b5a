import { Controller } from '@nestjs/common';
import { MessagePattern } from '@nestjs/microservices';
import { Results, type Answer, type Asked } from '@greenroom/contracts';
import { Refusal } from '@greenroom/errors';
import { SCENARIO_RESULTS, SUITE_RUNS, trendPrefix } from '../collections.ts';
import { Generations } from '../generations/generations.ts';
import type { ReadModels } from '../generations/read-models.ts';
import { InsightsProjector } from './insights-projector.ts';

const RUNS_IN_TREND = 10;
const MAX_TRENDS = 1000;

@Controller()
export class InsightsController {
  constructor(
    private readonly generations: Generations,
    private readonly projector: InsightsProjector,
  ) {}

  @MessagePattern(Results.insights)
  insights({ caller, input }: Asked<typeof Results.insights>): Answer<typeof Results.insights> {
    return this.generations.use(caller.tenant, (models) => this.projector.of(models, input.runId));
  }

  @MessagePattern(Results.trends)
  async trends({
    caller: { tenant },
    input: { suiteId, scenarios },
  }: Asked<typeof Results.trends>): Answer<typeof Results.trends> {
    if (scenarios.length > MAX_TRENDS)
      throw new Refusal('too_large', `Ask for at most ${MAX_TRENDS} scenarios at once.`);
    return this.generations.use(tenant, (models) => this.trendsIn(models, suiteId, scenarios));
  }

  private async trendsIn(models: ReadModels, suiteId: string, scenarios: string[]): Answer<typeof Results.trends> {
    // A run that has only just finished may not be in the trends yet.
    const [latest] = await models.list(SUITE_RUNS, {
      prefix: `${suiteId}/`,
      descending: true,
      limit: 1,
    });
    if (latest?.value.status === 'finished') await this.projector.of(models, latest.value.run.id);

    const trends = scenarios.map(async (scenarioId) => {
      const query = { prefix: trendPrefix(suiteId, scenarioId), descending: true, limit: RUNS_IN_TREND };
      return {
        scenarioId,
        results: (await models.list(SCENARIO_RESULTS, query)).map(({ value }) => value),
      };
    });
    return { items: await Promise.all(trends) };
  }
}
