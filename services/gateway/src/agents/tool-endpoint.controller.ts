import { randomUUID } from 'node:crypto';
import { Body, Controller, Get, HttpCode, Param, Post, Req, Res } from '@nestjs/common';
import {
  ApiBody,
  ApiExcludeEndpoint,
  ApiNoContentResponse,
  ApiOkResponse,
  ApiOperation,
  ApiUnprocessableEntityResponse,
} from '@nestjs/swagger';
import type { FastifyReply, FastifyRequest } from 'fastify';
import { TOOL_ENDPOINT } from '@greenroom/connectors';
import { AgentReport } from '@greenroom/contracts';
import { asText } from '@greenroom/json';
import { Access } from '../access/access.ts';
import { LargeBody, MIB } from '../http/limits.ts';
import { Rules } from '../http/route-rules.ts';
import { ToolRelay, toolRequest } from './tool-relay.ts';

const TOKEN = 'Takes the `tools.token` that the agent was sent as its bearer, not a key.';

/** For an agent that runs its own tools. These routes need no API key: `ToolRelay` checks the conversation's token. */
@Controller(TOOL_ENDPOINT)
export class ToolEndpointController {
  constructor(private readonly relay: ToolRelay) {}

  @Post('tools/:name')
  @Access('open')
  @LargeBody(4 * MIB)
  // A call with broken arguments must be recorded too, or a check that the tool is never called would pass.
  @Rules({ takesText: true })
  @ApiOperation({ description: TOKEN })
  @ApiBody({ schema: { type: 'object', additionalProperties: true }, description: "The tool's inputs." })
  @ApiOkResponse({ schema: {}, description: 'The response: JSON, or plain text when it is a string.' })
  @ApiUnprocessableEntityResponse({ description: 'The tool fails, with `{"error": "..."}`.' })
  async callTool(@Req() request: FastifyRequest, @Param('name') name: string, @Res() reply: FastifyReply) {
    const text = (request.body as string | undefined) ?? '';
    const { output = null, error } = await this.relay.for(request).call(toolRequest(name, text));
    if (error !== undefined) return reply.status(422).send({ error });
    const type = typeof output === 'string' ? 'text/plain' : 'application/json';
    return reply.status(200).type(`${type}; charset=utf-8`).send(asText(output));
  }

  @Post('reports')
  @Access('open')
  @LargeBody(4 * MIB)
  @HttpCode(204)
  @ApiOperation({ description: TOKEN })
  @ApiNoContentResponse()
  async reportAgentSteps(@Req() request: FastifyRequest, @Body() report: AgentReport) {
    // With these ids, a report that the relay must send again is recorded once.
    for (const call of report.toolCalls ?? []) call.id = randomUUID();
    await this.relay.for(request).report(report);
  }

  @Post('mcp')
  @Access('open')
  @LargeBody(4 * MIB)
  @ApiExcludeEndpoint()
  async answerMcp(@Req() request: FastifyRequest, @Res() reply: FastifyReply) {
    const { answerMcp } = await import('./mcp.ts');
    return reply.send(await answerMcp(this.relay, request));
  }

  /** This status tells an MCP client that the server sends nothing unasked. */
  @Get('mcp')
  @Access('open')
  @ApiExcludeEndpoint()
  declineMcpStream(@Res() reply: FastifyReply) {
    return reply.status(405).header('allow', 'POST').send();
  }
}
