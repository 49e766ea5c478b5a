import { Injectable, type OnModuleInit } from '@nestjs/common';
import { HttpAdapterHost } from '@nestjs/core';
import type { FastifyInstance, FastifyRequest } from 'fastify';
import { Bus } from '@greenroom/backend';
import { TOOL_ENDPOINT, ToolTokens } from '@greenroom/connectors';
import type { ToolEndpointRequest, ToolEndpointRequests } from '@greenroom/contracts';
import { Refusal } from '@greenroom/errors';
import { Secrets } from '@greenroom/secrets';

const MCP = `/${TOOL_ENDPOINT}/mcp`;

/** MCP clients try GET and DELETE on their own, and neither can hold a call. */
const isMcpProbe = ({ method, url }: FastifyRequest) => method !== 'POST' && url === MCP;

/** Forwards an agent's requests to the simulator that holds the conversation which its token stands for. */
@Injectable()
export class ToolRelay implements OnModuleInit {
  /** How many calls and reports have come with no valid token. Nothing says whose they were. */
  tokenless = 0;
  private readonly tokens: ToolTokens;

  constructor(
    private readonly bus: Bus,
    private readonly host: HttpAdapterHost,
    secrets: Secrets,
  ) {
    this.tokens = new ToolTokens(secrets);
  }

  /** Like a key, the token is checked before the body is read. */
  onModuleInit(): void {
    this.host.httpAdapter.getInstance<FastifyInstance>().addHook('onRequest', async (request) => {
      if (request.routeOptions.url?.startsWith(`/${TOOL_ENDPOINT}/`)) this.subjectOf(request);
    });
  }

  /**
   * Tells a conversation that a request with its token was turned away, on whatever route. Call it before answering:
   * once the agent has the answer it may reply, and a check that the tool was never called would pass.
   */
  async noteRefusal(request: FastifyRequest, reason: string): Promise<void> {
    if (!this.subjectIn(request) || isMcpProbe(request)) return;
    // It ends the conversation, so it is itself answered with a refusal.
    await this.for(request)
      .refused({ request: `${request.method} ${request.url}`, reason })
      .catch(() => {});
  }

  for(request: FastifyRequest): ToolEndpointRequests {
    const subject = this.subjectOf(request);
    const forward = <Output>(payload: ToolEndpointRequest) =>
      this.bus.request(subject, payload).catch((error: unknown) => {
        const nobodyHoldsIt = error instanceof Refusal && error.kind === 'unavailable';
        throw nobodyHoldsIt ? new Refusal('unauthenticated', "This token's conversation is over.") : error;
      }) as Promise<Output>;
    return {
      call: (input) => forward({ kind: 'call', input }),
      report: (input) => forward({ kind: 'report', input }),
      refused: (input) => forward({ kind: 'refused', input }),
      list: (input) => forward({ kind: 'list', input }),
    };
  }

  private subjectIn({ headers }: FastifyRequest): string | undefined {
    return this.tokens.subjectOf(/^Bearer +(\S+)$/i.exec(headers.authorization ?? '')?.[1] ?? '');
  }

  private subjectOf(request: FastifyRequest): string {
    const subject = this.subjectIn(request);
    if (subject) return subject;
    if (request.method === 'POST') this.tokenless++;
    throw new Refusal('unauthenticated', 'Send `tools.token` as `Authorization: Bearer TOKEN`.');
  }
}
