import type { IncomingMessage, ServerResponse } from 'node:http';
import { defaultAnswer } from './default-answers.ts';
import { serveOnLoopback, type LoopbackServer } from './loopback-server.ts';
import type { Answering, Asked, Provider, RawAnswer, StandInAnswer, StandInRole } from './protocol.ts';
import { readRequest } from './read-request.ts';
import { render } from './render.ts';

const ROUTE = /^\/(customer|agent|judge)\/v1\/(chat\/completions|responses)\b/;

const noRequests = (): Record<StandInRole, Asked[]> => ({ customer: [], agent: [], judge: [] });

/** An OpenAI-compatible server that plays the customer, the agent and the judge, at `/ROLE/v1`. */
export class StandIn {
  /** Oldest first. */
  requests = noRequests();
  private answering: Partial<Record<StandInRole, Answering>> = {};
  private provider?: Provider;
  private server?: LoopbackServer;

  async start(port?: number): Promise<this> {
    this.server = await serveOnLoopback((request, response, text) => this.handle(request, response, text), port);
    return this;
  }

  /** Replaces a role's answers. A list is given in order, and then the default answer. */
  answer(role: StandInRole, answering: Answering | (StandInAnswer | undefined)[]): this {
    const list = Array.isArray(answering) ? [...answering] : [];
    this.answering[role] = Array.isArray(answering) ? () => list.shift() : answering;
    return this;
  }

  /** Refuses and answers as this provider does, in every role. */
  imitate(provider: Provider): this {
    this.provider = provider;
    return this;
  }

  /** Back to the default answers, with no recorded requests. */
  reset(): void {
    this.requests = noRequests();
    this.answering = {};
    this.provider = undefined;
  }

  model(role: StandInRole): { baseUrl: string; model: string } {
    if (!this.server) throw new Error('The stand-in has no address before it is started.');
    return { baseUrl: `${this.server.url}/${role}/v1`, model: role };
  }

  get models() {
    return { customer: this.model('customer'), judge: this.model('judge') };
  }

  agent(fields: object = {}) {
    return { name: 'support', type: 'openai-chat' as const, ...this.model('agent'), ...fields };
  }

  /** A suite on this stand-in. `agent` adds to the agent's fields; the default scenario passes. */
  suite({ agent, ...fields }: { agent?: object; [field: string]: unknown } = {}) {
    const scenarios = [{ name: 'Order', objective: 'Get help with an order.', criteria: ['The agent helps'] }];
    return { name: 'Shop', agent: this.agent(agent), models: this.models, scenarios, ...fields };
  }

  async close(): Promise<void> {
    await this.server?.close();
  }

  private async answerTo(asked: Asked): Promise<RawAnswer> {
    const given = (await this.answering[asked.role]?.(asked)) ?? defaultAnswer(asked);
    const answer = typeof given === 'string' ? { content: given } : given;
    return 'status' in answer ? answer : render(this.provider?.restyle?.(answer, asked) ?? answer, asked);
  }

  private async handle({ url: path = '', headers }: IncomingMessage, response: ServerResponse, text: string) {
    const { provider } = this;
    const [, role, route] = (ROUTE.exec(path) ?? []) as [string?, StandInRole?, string?];
    const api = route === 'responses' ? route : 'chat';
    if (!role || (api === 'responses' && provider && !provider.servesResponses)) return response.writeHead(404).end();
    const number = this.requests[role].length + 1;
    const asked: Asked = { role, number, api, path, headers, text, ...readRequest(text), at: performance.now() };
    this.requests[role].push(asked);

    asked.refusal = provider?.refuse(asked);
    const raw = asked.refusal ?? (await this.answerTo(asked));
    if (provider?.requestIdHeader) response.setHeader(provider.requestIdHeader, `req-${role}-${number}`);
    const sent = typeof raw.body === 'object' ? JSON.stringify(raw.body) : (raw.body ?? '');
    response.writeHead(raw.status, { 'content-type': 'application/json', ...raw.headers });
    return raw.cut ? response.write(sent, () => response.destroy()) : response.end(sent);
  }
}
