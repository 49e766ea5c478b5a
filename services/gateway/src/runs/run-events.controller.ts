import { applyDecorators, Controller, Get, Param, Res, type Type } from '@nestjs/common';
import { ApiExtraModels, ApiHeader, ApiNoContentResponse, ApiOkResponse, getSchemaPath } from '@nestjs/swagger';
import type { FastifyReply } from 'fastify';
import { Bus } from '@greenroom/backend';
import {
  AttemptEvent,
  attemptStream,
  Results,
  RunEvent,
  runStream,
  type AttemptEventType,
  type Caller,
  type StoredEvent,
} from '@greenroom/contracts';
import { stepOf } from '@greenroom/history';
import { Access, CurrentCaller } from '../access/access.ts';
import { EventStream } from '../http/limits.ts';
import type { Feed } from '../live/feed.ts';
import { LiveStreams } from '../live/live-streams.ts';
import { findAttempt } from './find-attempt.ts';

const RUN_FEED: Feed = { endsAt: ['RunFinished'], data: (event) => event.line };

const ATTEMPT_FEED: Feed = {
  endsAt: ['ConversationEnded', 'LateRequestRecorded'],
  data(event) {
    const { version, type, time } = event;
    return JSON.stringify({ version, type, time, step: stepOf(event as StoredEvent<AttemptEventType>) });
  },
};

const Streams = (event: Type) =>
  applyDecorators(
    Access('read'),
    EventStream(),
    ApiExtraModels(event),
    ApiHeader({ name: 'Last-Event-ID', required: false, description: 'Carry on after this event.' }),
    ApiOkResponse({ content: { 'text/event-stream': { schema: { $ref: getSchemaPath(event) } } } }),
    ApiNoContentResponse({ description: 'It has ended, and the reader has had every event.' }),
  );

@Controller('v1')
export class RunEventsController {
  constructor(
    private readonly bus: Bus,
    private readonly streams: LiveStreams,
  ) {}

  @Get('runs/:runId/events')
  @Streams(RunEvent)
  async followRun(@CurrentCaller() caller: Caller, @Param('runId') runId: string, @Res() reply: FastifyReply) {
    await this.bus.ask(Results.run, caller, { runId });
    await this.streams.serve(reply, runStream(caller.tenant, runId), RUN_FEED);
  }

  @Get('attempts/:attemptId/events')
  @Streams(AttemptEvent)
  async followAttempt(
    @CurrentCaller() caller: Caller,
    @Param('attemptId') attemptId: string,
    @Res() reply: FastifyReply,
  ) {
    await findAttempt(this.bus, caller, attemptId);
    await this.streams.serve(reply, attemptStream(caller.tenant, attemptId), ATTEMPT_FEED);
  }
}
