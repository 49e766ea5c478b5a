import { Controller, HttpCode, Post, Req, Res } from '@nestjs/common';
import { ApiBody, ApiConsumes, ApiOkResponse, ApiOperation } from '@nestjs/swagger';
import type { FastifyReply } from 'fastify';
import { TRACES_PATH } from '@greenroom/contracts';
import { Access, type CallerRequest } from '../access/access.ts';
import { LargeBody } from '../http/limits.ts';
import { Rules } from '../http/route-rules.ts';
import { isJson, MAX_BATCH_BYTES, PROTOBUF, TraceRelay } from './trace-relay.ts';

@Controller()
export class TracesController {
  constructor(private readonly relay: TraceRelay) {}

  @Post(TRACES_PATH)
  @Access('traces')
  @HttpCode(200)
  @LargeBody(MAX_BATCH_BYTES)
  @Rules({ takesBytes: true })
  @ApiOperation({ description: "OTLP over HTTP, for an agent's exporter. Spans of other traces are dropped." })
  @ApiConsumes('application/json', PROTOBUF)
  @ApiBody({ schema: { type: 'object', additionalProperties: true }, description: 'An ExportTraceServiceRequest.' })
  @ApiOkResponse({ schema: { type: 'object' }, description: 'The spans are on record.' })
  async exportTraces(@Req() request: CallerRequest, @Res() reply: FastifyReply) {
    await this.relay.receive(request);
    // The response is an empty message, in the request's encoding.
    return isJson(request) ? reply.send({}) : reply.type(PROTOBUF).send(Buffer.alloc(0));
  }
}
