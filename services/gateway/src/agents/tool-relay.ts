import { randomUUID } from 'node:crypto';
import { Injectable, type OnModuleDestroy, type OnModuleInit } from '@nestjs/common';
import { HttpAdapterHost } from '@nestjs/core';
import type { FastifyInstance, FastifyRequest } from 'fastify';
import { Bus, type Unsubscribe } from '@greenroom/backend';
import { TOOL_ENDPOINT, ToolTokens, type TokenHolder } from '@greenroom/connectors';
import {
  idOf,
  RECORD_LATE_REQUEST,
  type ToolEndpointRequest,
  type ToolEndpointRequests,
  type ToolRequest,
} from '@greenroom/contracts';
import { Refusal } from '@greenroom/errors';
import { Secrets } from '@greenroom/secrets';
import { deliver } from './deliver.ts';

const MCP = `/${TOOL_ENDPOINT}/mcp`;
const TOOL_IN_PATH = new RegExp(`^/${TOOL_ENDPOINT}/tools/([^?]+)`);
const TOO_LATE = Symbol('too late');

/** MCP clients try GET and DELETE on their own, and neither can hold a call. */
const isMcpProbe = ({ method, url }: FastifyRequest) => method !== 'POST' && url === MCP;

export const toolRequest = (name: string, text = ''): ToolRequest => ({ id: randomUUID(), name, arguments: text });

/** The call that a request's address names, if any. */
function callsIn({ url, params }: FastifyRequest): ToolRequest[] {
  const inPath = TOOL_IN_PATH.exec(url)?.[1];
  return inPath ? [toolRequest((params as { name?: string } | undefined)?.name ?? inPath)] : [];
}

/** Forwards an agent's requests to the simulator that holds the conversation which its token stands for. */
@Injectable()
export class ToolRelay implements OnModuleInit, OnModuleDestroy {
  /** How many calls and reports have come with no valid token. Nothing says whose they were. */
  tokenless = 0;
  private readonly tokens: ToolTokens;
  /** Requests that were passed on and then refused. That is on record already, or is no fault of the agent's. */
  private readonly passedOn = new WeakSet<FastifyRequest>();
  private isStopping = false;
  private leave?: Unsubscribe;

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
      if (request.routeOptions.url?.startsWith(`/${TOOL_ENDPOINT}/`)) this.holderOf(request);
    });
  }

  /** Call it once the gateway listens. From then on, simulators notice if it goes away. */
  async announce(): Promise<void> {
    this.leave = await this.bus.join(TOOL_ENDPOINT);
  }

  async onModuleDestroy(): Promise<void> {
    this.isStopping = true;
    await this.leave?.();
  }

  /**
   * Tells a conversation that a request with its token was turned away, on whatever route. Call it before answering:
   * once the agent has the answer it may reply, and a check that the tool was never called would pass.
   */
  async noteRefusal(request: FastifyRequest, reason: string, calls?: ToolRequest[]): Promise<void> {
    if (!this.holderIn(request) || isMcpProbe(request) || (!calls && this.passedOn.has(request))) return;
    // It ends the conversation, so it is itself answered with a refusal.
    await this.for(request)
      .refused({ request: `${request.method} ${request.url}`, reason, calls: calls ?? callsIn(request) })
      .catch(() => {});
  }

  for(request: FastifyRequest): ToolEndpointRequests {
    const holder = this.holderOf(request);
    const forward = <Output>(payload: ToolEndpointRequest) =>
      this.deliver(holder, payload).catch((error: unknown) => {
        if (error instanceof Refusal) this.passedOn.add(request);
        throw error;
      }) as Promise<Output>;
    return {
      call: (input) => forward({ kind: 'call', input }),
      report: (input) => forward({ kind: 'report', input }),
      refused: (input) => forward({ kind: 'refused', input }),
      list: (input) => forward({ kind: 'list', input }),
    };
  }

  /** Keeps a request until it is on record: with the conversation's worker, or else as a late one. */
  private deliver({ stream, subject }: TokenHolder, request: ToolEndpointRequest): Promise<unknown> {
    const caller = { tenant: stream.tenant, actor: 'simulator', causation: randomUUID() };
    const asLate = async () => {
      // A chat has no verdict that a late request could change.
      if (stream.stream.startsWith('attempt/'))
        await this.bus.ask(RECORD_LATE_REQUEST, caller, { attemptId: idOf(stream), request });
      return TOO_LATE;
    };
    const toHolder = () => this.bus.request(subject, request);
    return deliver({ toHolder, asLate, isStopping: () => this.isStopping }).then((answer) => {
      if (answer === TOO_LATE) throw new Refusal('unauthenticated', "This token's conversation is over.");
      return answer;
    });
  }

  private holderIn({ headers }: FastifyRequest): TokenHolder | undefined {
    return this.tokens.holderOf(/^Bearer +(\S+)$/i.exec(headers.authorization ?? '')?.[1] ?? '');
  }

  private holderOf(request: FastifyRequest): TokenHolder {
    const holder = this.holderIn(request);
    if (holder) return holder;
    if (request.method === 'POST') this.tokenless++;
    throw new Refusal('unauthenticated', 'Send `tools.token` as `Authorization: Bearer TOKEN`.');
  }
}
