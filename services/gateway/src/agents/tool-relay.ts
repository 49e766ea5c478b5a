import { Injectable, type OnModuleInit } from '@nestjs/common';
import { HttpAdapterHost } from '@nestjs/core';
import type { FastifyInstance, FastifyRequest } from 'fastify';
import { Bus } from '@greenroom/backend';
import { TOOL_ENDPOINT, ToolTokens } from '@greenroom/connectors';
import type { ToolEndpointRequest, ToolEndpointRequests } from '@greenroom/contracts';
import { Refusal } from '@greenroom/documents';
import { Secrets } from '@greenroom/secrets';

/** Forwards an agent's requests to the simulator that holds the conversation which its token stands for. */
@Injectable()
export class ToolRelay implements OnModuleInit {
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
      list: (input) => forward({ kind: 'list', input }),
    };
  }

  private subjectOf({ headers }: FastifyRequest): string {
    const subject = this.tokens.subjectOf(/^Bearer +(\S+)$/i.exec(headers.authorization ?? '')?.[1] ?? '');
    if (!subject) throw new Refusal('unauthenticated', 'Send `tools.token` as `Authorization: Bearer TOKEN`.');
    return subject;
  }
}
