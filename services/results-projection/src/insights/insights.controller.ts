import { Controller } from '@nestjs/common';
import { MessagePattern } from '@nestjs/microservices';
import { DocumentStore } from '@greenroom/backend';
import { Results, type Answer, type Asked } from '@greenroom/contracts';
import { Refusal } from '@greenroom/errors';
import { SCENARIO_RESULTS, SUITE_RUNS, trendPrefix } from '../collections.ts';
import { InsightsProjector } from './insights-projector.ts';

const RUNS_IN_TREND = 10;
const MOST_TRENDS = 1000;

@Controller()
export class InsightsController {
  constructor(
    private readonly documents: DocumentStore,
    private readonly projector: InsightsProjector,
  ) {}

  @MessagePattern(Results.insights)
  insights({ caller, input }: Asked<typeof Results.insights>): Answer<typeof Results.insights> {
    return this.projector.of(caller.tenant, input.runId);
  }

  @MessagePattern(Results.trends)
  async trends({
    caller: { tenant },
    input: { suiteId, scenarios },
  }: Asked<typeof Results.trends>): Answer<typeof Results.trends> {
    if (scenarios.length > MOST_TRENDS)
      throw new Refusal('too_large', `Ask for at most ${MOST_TRENDS} scenarios at once.`);
    // A run that has only just finished may not have been digested yet.
    const [latest] = await this.documents.list(tenant, SUITE_RUNS, {
      prefix: `${suiteId}/`,
      descending: true,
      limit: 1,
    });
    if (latest?.value.status === 'finished') await this.projector.of(tenant, latest.value.run.id);

    const trends = scenarios.map(async (scenarioId) => {
      const query = { prefix: trendPrefix(suiteId, scenarioId), descending: true, limit: RUNS_IN_TREND };
      return {
        scenarioId,
        results: (await this.documents.list(tenant, SCENARIO_RESULTS, query)).map(({ value }) => value),
      };
    });
    return { items: await Promise.all(trends) };
  }
}
