import { Readable } from 'node:stream';
import { Controller, Get, Param, Res } from '@nestjs/common';
import { ApiOkResponse } from '@nestjs/swagger';
import type { FastifyReply } from 'fastify';
import { Bus } from '@greenroom/backend';
import { Report, Results, type Caller, type ConversationReport, type Run } from '@greenroom/contracts';
import { Access, CurrentCaller } from '../access/access.ts';

const CONVERSATIONS_PER_PAGE = 100;

@Controller('v1/runs/:runId/report')
export class ReportController {
  constructor(private readonly bus: Bus) {}

  @Get()
  @Access('read')
  @ApiOkResponse({ type: Report })
  async getReport(@CurrentCaller() caller: Caller, @Param('runId') runId: string, @Res() reply: FastifyReply) {
    const run = await this.bus.ask(Results.run, caller, { runId });
    const text = jsonReport(run, this.pages(caller, runId));
    await reply.type('application/json').send(Readable.from(text, { objectMode: false }));
  }

  private async *pages(caller: Caller, runId: string): AsyncGenerator<ConversationReport[]> {
    let cursor: string | undefined;
    do {
      const page = await this.bus.ask(Results.reportPage, caller, { runId, cursor, limit: CONVERSATIONS_PER_PAGE });
      yield page.items;
      cursor = page.next;
    } while (cursor);
  }
}

/** The JSON of a Report, written a page at a time so that a run of any size fits in memory. */
async function* jsonReport(run: Run, pages: AsyncIterable<ConversationReport[]>): AsyncGenerator<string> {
  yield `${JSON.stringify({ runId: run.id, ...run }).slice(0, -1)},"conversations":[\n`;
  let separator = '';
  for await (const page of pages) {
    yield separator + page.map((conversation) => JSON.stringify(conversation)).join(',\n');
    separator = ',\n';
  }
  yield '\n]}\n';
}
