import { Controller, Get, Param } from '@nestjs/common';
import { ApiOkResponse } from '@nestjs/swagger';
import { Bus } from '@greenroom/backend';
import { Recommendation, Results, type Caller } from '@greenroom/contracts';
import { Recommendations } from '@greenroom/reports';
import { Access, CurrentCaller } from '../access/access.ts';
import { everyPage } from '../runs/every-page.ts';

@Controller('v1/runs/:runId/recommendations')
export class RecommendationsController {
  constructor(private readonly bus: Bus) {}

  @Get()
  @Access('read')
  @ApiOkResponse({ type: [Recommendation] })
  async listRecommendations(@CurrentCaller() caller: Caller, @Param('runId') runId: string) {
    const recommendations = new Recommendations();
    const pages = everyPage((cursor) =>
      this.bus.ask(Results.conversations, caller, { runId, outcome: 'failed', cursor, limit: 500 }),
    );
    for await (const page of pages) {
      for (const failed of page) recommendations.add(failed, failed.attempts.at(-1)?.result?.analysis);
    }
    return recommendations.list();
  }
}
