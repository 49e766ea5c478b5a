import { Readable } from 'node:stream';
import { Controller, Get, Param, Query, Res } from '@nestjs/common';
import { ApiOkResponse } from '@nestjs/swagger';
import type { FastifyReply } from 'fastify';
import { replayedReport, RunRecord } from '@greenroom/audit';
import { Bus, EventLog } from '@greenroom/backend';
import { readComparison } from '@greenroom/comparison';
import { everyPage, Report, Results, type Caller, type Outcome } from '@greenroom/contracts';
import { FORMATS, HTML_POLICY, REPORT_FORMATS, type ReportFormat, type ReportSource } from '@greenroom/reports';
import { OneOf, Whole } from '@greenroom/validation';
import { Access, CurrentCaller } from '../access/access.ts';

const CONVERSATIONS_PER_PAGE = 100;

class ReportQuery {
  @OneOf(REPORT_FORMATS, { optional: true, about: 'Default: json. The others are text of their own media type.' })
  format?: ReportFormat;

  @Whole({ optional: true, min: 1, about: 'Replay the report from the log alone, as of this event of the run.' })
  at?: number;
}

@Controller('v1/runs/:runId/report')
export class ReportController {
  constructor(
    private readonly bus: Bus,
    private readonly log: EventLog,
  ) {}

  @Get()
  @Access('read')
  @ApiOkResponse({ type: Report })
  async getReport(
    @CurrentCaller() caller: Caller,
    @Param('runId') runId: string,
    @Query() { format = 'json', at }: ReportQuery,
    @Res() reply: FastifyReply,
  ) {
    const source = at
      ? await replayedReport(await RunRecord.read(this.log, caller.tenant, runId, at))
      : await this.live(caller, runId);
    const comparison =
      source.run.verdict && (await readComparison(this.log, caller.tenant, runId, { version: source.run.version }));
    const { mediaType, write } = FORMATS[format];
    await reply
      .type(`${mediaType}; charset=utf-8`)
      .header('content-security-policy', HTML_POLICY)
      .send(Readable.from(write({ ...source, comparison }), { objectMode: false }));
  }

  private async live(caller: Caller, runId: string): Promise<ReportSource> {
    const run = await this.bus.ask(Results.run, caller, { runId });
    const pages = (outcome?: Outcome) =>
      everyPage((cursor) =>
        this.bus.ask(Results.reportPage, caller, { runId, outcome, cursor, limit: CONVERSATIONS_PER_PAGE }),
      );
    return { run, pages };
  }
}
