import { Body, Controller, Get, Param, Post } from '@nestjs/common';
import { ApiCreatedResponse, ApiOkResponse } from '@nestjs/swagger';
import { Bus, EventLog } from '@greenroom/backend';
import {
  Agreement,
  ConversationReport,
  Judging,
  parseAttemptId,
  Results,
  ReviewRequest,
  runStream,
  type Caller,
  type RunEventType,
  type StoredEvent,
} from '@greenroom/contracts';
import { Access, CurrentCaller } from '../access/access.ts';

const SEAL_WAIT_MS = 10_000;

@Controller('v1')
export class ReviewsController {
  constructor(
    private readonly bus: Bus,
    private readonly log: EventLog,
  ) {}

  /** Waits for the run to take the review over, so that whatever the caller reads next shows it. */
  @Post('attempts/:attemptId/reviews')
  @Access('write')
  @ApiCreatedResponse({ type: ConversationReport })
  async reviewVerdict(
    @CurrentCaller() caller: Caller,
    @Param('attemptId') attemptId: string,
    @Body() review: ReviewRequest,
  ) {
    const { runId, index } = parseAttemptId(attemptId);
    const run = await this.bus.ask(Results.run, caller, { runId });
    const { version } = await this.bus.ask(Judging.review, caller, { ...review, attemptId });
    const sealsIt = ({ type, data }: StoredEvent<RunEventType>) =>
      type === 'AttemptSettled' && data.attemptId === attemptId && data.seal.evaluation.version >= version;
    const patience = AbortSignal.timeout(SEAL_WAIT_MS);
    for await (const events of this.log.follow<RunEventType>(runStream(caller.tenant, runId), run.version, patience)) {
      if (events.some(sealsIt)) break;
    }
    return this.bus.ask(Results.conversation, caller, { runId, index });
  }

  @Get('runs/:runId/agreement')
  @Access('read')
  @ApiOkResponse({ type: Agreement })
  getRunAgreement(@CurrentCaller() caller: Caller, @Param('runId') runId: string) {
    return this.bus.ask(Judging.agreement, caller, { runId });
  }

  @Get('suites/:suiteId/agreement')
  @Access('read')
  @ApiOkResponse({ type: Agreement })
  getSuiteAgreement(@CurrentCaller() caller: Caller, @Param('suiteId') suiteId: string) {
    return this.bus.ask(Judging.agreement, caller, { suiteId });
  }
}
