import { FaultError } from '@greenroom/contracts';
import { httpOriginOf } from '@greenroom/definitions';
import { countValues, MAX_VALUES, type JsonObject } from '@greenroom/json';
import {
  CallError,
  callErrorOfError,
  callErrorOfResponse,
  excerpt,
  retrying,
  tokenCount,
  type Redactor,
} from '@greenroom/models';
import {
  OutboundError,
  type OutboundRequest,
  type OutboundResponse,
  type OutboundSocket,
  type TimedResponse,
} from '@greenroom/outbound';
import { garbledGaps } from '../acts.ts';
import { agentFault, BrokenReply, type Act, type Exchange, type Reply } from '../connector.ts';
import type { AgentConnection } from './agent-connection.ts';
import { unparsable } from './bodies.ts';
import { Cookies } from './cookies.ts';

export interface AgentRequest extends Pick<
  OutboundRequest,
  'url' | 'method' | 'headers' | 'body' | 'until' | 'timeoutMs'
> {
  /** The agent remembers nothing of it, so it may be sent again even when its fate is unknown. */
  repeatable?: boolean;
  /** By `performance.now()`. From then on it is not sent again. */
  notAfter?: number;
}

/** A failed request that the agent certainly did not act on, so it is safe to send again. */
class NotReceived extends CallError {}

/** What the agent has said and done in this exchange, counting a last `response` that could not be used. */
type Evidence = (response?: OutboundResponse) => Act[];

type Transport = (request: OutboundRequest) => Promise<TimedResponse>;

const stepsIn = (acts: Act[]): number =>
  acts.filter((act) => (act.kind === 'say' ? act.text.trim() : ['tool', 'route', 'handoff', 'gap'].includes(act.kind)))
    .length;

/** An SDK's request. Its GETs only read, so they are repeatable. */
export async function requestOf(...[input, init]: Parameters<typeof fetch>): Promise<AgentRequest> {
  const asked = new Request(input, { ...init, signal: null });
  const { method } = asked;
  const body = asked.body ? await asked.text() : undefined;
  return {
    url: new URL(asked.url),
    method,
    headers: Object.fromEntries(asked.headers),
    body,
    repeatable: method === 'GET',
  };
}

/** The requests of one exchange: with keys and cookies, and sent again only when that cannot double a turn. */
export class TurnClient {
  readonly redactor: Redactor;
  private readonly cookies: Cookies;
  private durationMs = 0;
  private renewedToken = false;
  /** What arrived of the latest try, whatever its status. */
  private received?: OutboundResponse;
  private garbled?: string;

  constructor(
    private readonly connection: AgentConnection,
    private readonly exchange: Exchange,
    private readonly evidence: Evidence,
  ) {
    this.redactor = connection.redactor(exchange.tools?.token ?? '');
    this.cookies = new Cookies(connection.cookieKey, exchange);
  }

  /**
   * Completes the reply that `converse` gets, with the time that it took and any new cookies, and with no key in it.
   * Every failure is a BrokenReply, which holds what came before it.
   */
  async take(converse: () => Promise<Omit<Reply, 'durationMs'>>, sdkProtocol?: string): Promise<Reply> {
    try {
      const { native, acts, ...reply } = await converse();
      const { changed } = this.cookies;
      const kept: JsonObject | undefined = changed ? { ...native, cookies: changed } : native;
      const all = [...garbledGaps({ garbled: this.garbled }), ...acts];
      return this.redactor.json({ ...reply, acts: all, native: kept, durationMs: Math.ceil(this.durationMs) });
    } catch (error) {
      if (!sdkProtocol && !(error instanceof FaultError)) throw error;
      // An SDK throws plain errors for a reply that is not in its protocol.
      const unreadable = () =>
        `The agent's reply is not valid ${sdkProtocol}, or is an error: ${excerpt(String(error), this.redactor)}`;
      const { fault } = error instanceof FaultError ? error : agentFault('misbehaviour', unreadable());
      const acts = this.evidenceOfFailure();
      throw new BrokenReply(fault, { acts: this.redactor.json(acts), durationMs: Math.ceil(this.durationMs) });
    }
  }

  /** `read` is given a successful answer, and throws a CallError when that is cut off or unusable. */
  send<T>(request: AgentRequest, read: (response: TimedResponse) => T, via?: Transport): Promise<T> {
    const { history, signal, traceparent } = this.exchange;
    // What a traced agent did in a failed try is known only later, and a second try would do it again.
    const isRepeatable = request.repeatable && (!traceparent || request.method === 'GET');
    return retrying({ role: 'agent', signal, pacer: this.connection.pacer }, async () => {
      const steps = history.length;
      try {
        return read(await this.sendOnce(request, via));
      } catch (error) {
        const callError = callErrorOfError(error);
        if (!callError || !['transient', 'slow', 'rate_limited'].includes(callError.kind)) throw error;
        const notReceived =
          error instanceof NotReceived ||
          callError.kind === 'rate_limited' ||
          (error instanceof OutboundError && !error.sent);
        // A second try would repeat the tool calls that came meanwhile, and could hide what the first one said.
        const hasActed = () =>
          history.slice(steps).some(({ type }) => type !== 'SpansReceived') ||
          stepsIn(this.evidence()) < stepsIn(this.evidenceOfFailure());
        const hasTime = performance.now() < (request.notAfter ?? Infinity);
        if ((notReceived || isRepeatable) && hasTime && !hasActed()) throw error;
        throw agentFault('outage', `The call to the agent failed: ${callError.message} The turn was not sent again.`);
      }
    });
  }

  /** Opens a WebSocket with the agent's keys and cookies. Nothing is said by that, so it may be tried again. */
  openSocket({ url, headers }: AgentRequest): Promise<OutboundSocket> {
    let socket: OutboundSocket;
    const opened = ({ status }: OutboundResponse) => {
      if (status === 101) return socket;
      throw new CallError('fatal', `HTTP ${status}, and no WebSocket. Check the address.`);
    };
    return this.send({ url, method: 'GET', headers, repeatable: true }, opened, async (request) =>
      (socket = this.connection.http.socket(request)).handshake(),
    );
  }

  /** For an SDK that reads JSON. */
  readonly fetch: typeof fetch = async (input, init) =>
    this.send(await requestOf(input, init), ({ text, headers }) => {
      if (text.length >= MAX_VALUES && countValues(text) > MAX_VALUES) throw unparsable(text, this.redactor);
      return this.responseForSdk(text, String(headers['content-type']));
    });

  /** An SDK may quote or print what it cannot read, so it gets no key. */
  responseForSdk(text: string, contentType: string): Response {
    return new Response(this.redactor.json(text), { headers: { 'content-type': contentType } });
  }

  /** Counts the tokens that the agent says it used. */
  spent(input: unknown, output: unknown): void {
    this.exchange.meter.input += tokenCount(input);
    this.exchange.meter.output += tokenCount(output);
  }

  /** Counts a pause as the agent's time. */
  async wait(pause: Promise<unknown>): Promise<void> {
    const startedAt = performance.now();
    await pause;
    this.took(performance.now() - startedAt);
  }

  /** Counts time that the agent took outside any request. */
  took(durationMs: number): void {
    this.durationMs += durationMs;
  }

  /** An unread part may hold a violation, so its gap stays. The fault says that the reply was cut, or was an error page. */
  private evidenceOfFailure(): Act[] {
    const acts = this.evidence(this.received).filter((act) => act.kind !== 'gap' || act.gap.cause !== 'cut');
    const isErrorPage = (this.received?.status ?? 0) >= 300 && acts.every(({ kind }) => kind === 'gap');
    return isErrorPage ? [] : acts;
  }

  private async sendOnce(request: AgentRequest, via?: Transport): Promise<TimedResponse> {
    const { http, keysFor, oauth, timeoutMs } = this.connection;
    const { meter, signal } = this.exchange;
    this.received = undefined;
    if (keysFor && httpOriginOf(request.url) !== keysFor) {
      throw new CallError('fatal', `It names ${request.url.origin}, but its keys are saved for ${keysFor} alone.`);
    }
    const headers = { ...this.connection.headers, ...request.headers, ...this.exchange.headers };
    if (this.exchange.traceparent) headers.traceparent = this.exchange.traceparent;
    const cookie = await this.cookies.header(request.url);
    if (cookie) headers.cookie = headers.cookie ? `${headers.cookie}; ${cookie}` : cookie;
    const token = await oauth?.current();
    if (token) headers.authorization = `Bearer ${token}`;

    meter.calls++;
    const whole = { timeoutMs, ...request, headers, signal };
    const response = await (via?.(whole) ?? http.request(whole)).catch((error: unknown) => {
      if (error instanceof OutboundError) {
        this.received = error.received;
        this.durationMs += error.durationMs;
      }
      throw error;
    });
    this.received = response;
    if (response.status === 401 && token && !this.renewedToken) {
      this.renewedToken = true;
      oauth?.discard(token);
      throw new NotReceived('transient', 'HTTP 401.');
    }
    const failure = response.status >= 300 ? this.errorOf(response) : undefined;
    // A failed try is the agent's time. A rate limit is not, since Greenroom's own load may have caused it.
    if (failure?.kind !== 'rate_limited') this.durationMs += response.durationMs;
    if (failure) throw failure;
    this.garbled ??= response.garbled;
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
