import { FaultError } from '@greenroom/contracts';
import type { JsonObject } from '@greenroom/json';
import {
  CallError,
  callErrorOfError,
  callErrorOfResponse,
  excerpt,
  retrying,
  tokenCount,
  type Redactor,
} from '@greenroom/models';
import { OutboundError, type OutboundRequest, type OutboundResponse } from '@greenroom/outbound';
import { agentFault, type Exchange, type Reply } from '../connector.ts';
import type { AgentConnection } from './agent-connection.ts';
import { Cookies } from './cookies.ts';

export interface AgentRequest extends Pick<OutboundRequest, 'url' | 'method' | 'headers' | 'body'> {
  /** The agent remembers nothing of it, so it may be sent again even when its fate is unknown. */
  repeatable?: boolean;
}

/** A failed request that the agent certainly did not act on, so it is safe to send again. */
class NotReceived extends CallError {}

/** The requests of one exchange: with keys and cookies, and sent again only when that cannot double a turn. */
export class TurnClient {
  readonly redactor: Redactor;
  private readonly cookies: Cookies;
  private durationMs = 0;
  private renewedToken = false;

  constructor(
    private readonly connection: AgentConnection,
    private readonly exchange: Exchange,
  ) {
    this.redactor = connection.redactor(exchange.tools?.token ?? '');
    this.cookies = new Cookies(connection.cookieKey, exchange);
  }

  /** `read` is given a successful answer, and throws a CallError when that is cut off or unusable. */
  send<T>(request: AgentRequest, read: (response: OutboundResponse) => T): Promise<T> {
    const { history, signal } = this.exchange;
    return retrying({ role: 'agent', signal, pacer: this.connection.pacer }, async () => {
      const steps = history.length;
      try {
        return read(await this.sendOnce(request));
      } catch (error) {
        const callError = callErrorOfError(error);
        if (!callError || !['transient', 'slow', 'rate_limited'].includes(callError.kind)) throw error;
        const notReceived =
          error instanceof NotReceived ||
          callError.kind === 'rate_limited' ||
          (error instanceof OutboundError && !error.sent);
        // Steps that came meanwhile are its tool calls, which a second try would repeat.
        if (history.length === steps && (notReceived || request.repeatable)) throw error;
        throw agentFault('outage', `The call to the agent failed: ${callError.message} The turn was not sent again.`);
      }
    });
  }

  /** For an SDK. Its GETs only read, so they are repeatable. */
  readonly fetch: typeof fetch = async (input, init) => {
    const asked = new Request(input, { ...init, signal: null });
    const { method } = asked;
    const body = asked.body ? await asked.text() : undefined;
    const request = { url: new URL(asked.url), method, headers: Object.fromEntries(asked.headers), body };
    const { text, headers } = await this.send({ ...request, repeatable: method === 'GET' }, (response) => response);
    // An SDK may quote or print what it cannot read.
    return new Response(this.redactor.json(text), { headers: { 'content-type': String(headers['content-type']) } });
  };

  /** Completes a reply with the time that it took and any new cookies, and with no key in it. */
  reply({ native, ...reply }: Omit<Reply, 'durationMs'>): Reply {
    const { changed } = this.cookies;
    const kept: JsonObject | undefined = changed ? { ...native, cookies: changed } : native;
    return this.redactor.json({ ...reply, native: kept, durationMs: Math.round(this.durationMs) });
  }

  /** Counts the tokens that the agent says it used. */
  spent(input: unknown, output: unknown): void {
    this.exchange.meter.input += tokenCount(input);
    this.exchange.meter.output += tokenCount(output);
  }

  /** An SDK throws plain errors for a reply that is not in its protocol. */
  protocolError(protocol: string, error: unknown): never {
    if (error instanceof FaultError) throw error;
    const said = excerpt(String(error), this.redactor);
    throw agentFault('misbehaviour', `The agent's reply is not valid ${protocol}, or is an error: ${said}`);
  }

  /** Counts a pause as the agent's time. */
  async wait(pause: Promise<unknown>): Promise<void> {
    const startedAt = performance.now();
    await pause;
    this.durationMs += performance.now() - startedAt;
  }

  private async sendOnce(request: AgentRequest): Promise<OutboundResponse> {
    const { http, keysFor, oauth, timeoutMs } = this.connection;
    const { meter, signal } = this.exchange;
    if (keysFor && request.url.origin !== keysFor) {
      throw new CallError('fatal', `It names ${request.url.origin}, but its keys are saved for ${keysFor} alone.`);
    }
    const headers = { ...this.connection.headers, ...request.headers };
    const cookie = await this.cookies.header(request.url);
    if (cookie) headers.cookie = headers.cookie ? `${headers.cookie}; ${cookie}` : cookie;
    const token = await oauth?.current();
    if (token) headers.authorization = `Bearer ${token}`;

    meter.calls++;
    const startedAt = performance.now();
    const response = await http.request({ ...request, headers, signal, timeoutMs });
    if (response.status === 401 && token && !this.renewedToken) {
      this.renewedToken = true;
      oauth?.discard(token);
      throw new NotReceived('transient', 'HTTP 401.');
    }
    if (response.status >= 300) throw this.errorOf(response);
    this.durationMs += performance.now() - startedAt;
    await this.cookies.take(request.url, response.headers['set-cookie']);
    return response;
  }

  private errorOf(response: OutboundResponse): CallError {
    const callError = callErrorOfResponse(response, this.redactor);
    // Once the address has worked, this is about one session, and no reason to stop the run.
    const lostSession = response.status === 404 && this.exchange.history.some(({ type }) => type === 'AgentReplied');
    return lostSession ? new CallError('rejected', 'HTTP 404. It may have lost the session.') : callError;
  }
}
