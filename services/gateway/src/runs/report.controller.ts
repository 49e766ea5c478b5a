import { Readable } from 'node:stream';
import { Controller, Get, Param, Query, Res } from '@nestjs/common';
import { ApiOkResponse } from '@nestjs/swagger';
import type { FastifyReply } from 'fastify';
import { Bus } from '@greenroom/backend';
import { Report, Results, type Caller, type Outcome } from '@greenroom/contracts';
import { OneOf } from '@greenroom/documents';
import { FORMATS, HTML_POLICY, REPORT_FORMATS, type ReportFormat } from '@greenroom/reports';
import { Access, CurrentCaller } from '../access/access.ts';
import { everyPage } from './every-page.ts';

const CONVERSATIONS_PER_PAGE = 100;

class ReportQuery {
  @OneOf(REPORT_FORMATS, { optional: true, about: 'Default: json. The others are text of their own media type.' })
  format?: ReportFormat;
}

@Controller('v1/runs/:runId/report')
export class ReportController {
  constructor(private readonly bus: Bus) {}

  @Get()
  @Access('read')
  @ApiOkResponse({ type: Report })
  async getReport(
    @CurrentCaller() caller: Caller,
    @Param('runId') runId: string,
    @Query() { format = 'json' }: ReportQuery,
    @Res() reply: FastifyReply,
  ) {
    const run = await this.bus.ask(Results.run, caller, { runId });
    const pages = (outcome?: Outcome) =>
      everyPage((cursor) =>
        this.bus.ask(Results.reportPage, caller, { runId, outcome, cursor, limit: CONVERSATIONS_PER_PAGE }),
      );
    const { mediaType, write } = FORMATS[format];
    await reply
      .type(`${mediaType}; charset=utf-8`)
      .header('content-security-policy', HTML_POLICY)
      .send(Readable.from(write({ run, pages }), { objectMode: false }));
  }
}
