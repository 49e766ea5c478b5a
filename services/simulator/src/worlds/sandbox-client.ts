import { setTimeout } from 'node:timers/promises';
import { FaultError, type Fault } from '@greenroom/contracts';
import { MAX_STATE_MIB, type Sandbox } from '@greenroom/definitions';
import { milliseconds } from '@greenroom/duration';
import { isObject, jsonIn, JsonTooLarge, parseBounded, type Json, type JsonObject } from '@greenroom/json';
import { Redactor, requestHeaders } from '@greenroom/models';
import { OutboundError, type HttpClient, type OutboundRequest, type OutboundResponse } from '@greenroom/outbound';
import type { WorldAnswer } from '@greenroom/worlds';

const MAX_RESPONSE_BYTES = 2 * 2 ** 20;
/** Between the tries of a request that is safe to repeat. */
const PAUSES_MS = [200, 1000];
const CLOSE_TIMEOUT_MS = 10_000;

export const sandboxFault = (kind: Fault['kind'], message: string, stopsRun?: boolean): FaultError =>
  new FaultError({ source: 'tools', kind, message, stopsRun });

/** What a sandbox is told of a new session. */
export interface SessionRequest {
  scenarioId: string;
  sessionId: string;
  context?: JsonObject;
  state?: JsonObject;
}

type Request = Omit<OutboundRequest, 'url'> & { method: string; path: string[]; accepts?: number };

/** Speaks the sandbox protocol. Every failure is a FaultError, and no answer holds the sandbox's keys. */
export class SandboxClient {
  private readonly redactor: Redactor;

  /** `sandbox` has its keys revealed. */
  constructor(
    private readonly http: HttpClient,
    private readonly sandbox: Sandbox,
  ) {
    this.redactor = Redactor.of(sandbox);
  }

  /** It takes no signal: a session whose id never arrives could not be closed. */
  async open(session: SessionRequest): Promise<string> {
    const answer = jsonIn((await this.send({ method: 'POST', path: [], body: JSON.stringify(session) })).text);
    const id =
      isObject(answer) && (typeof answer.id === 'string' || typeof answer.id === 'number') ? `${answer.id}` : '';
    if (isSegment(id)) return id;
    throw sandboxFault('rejected', 'The sandbox must answer POST /sessions with `{ "id": "…" }`.', true);
  }

  /** It is sent once, since the sandbox may have acted on it. */
  async call(id: string, tool: string, input: JsonObject, signal?: AbortSignal): Promise<Omit<WorldAnswer, 'changes'>> {
    if (!isSegment(tool)) return { error: `There is no tool named ${tool}.` };
    const body = JSON.stringify(input);
    const { status, text } = await this.send({ method: 'POST', path: [id, 'tools', tool], body, accepts: 422, signal });
    const answer = this.redactor.plain(responseIn(text, tool));
    if (status !== 422) return { output: answer };
    const error = isObject(answer) ? (answer.error ?? answer) : answer;
    return { error: typeof error === 'string' ? error : JSON.stringify(error) };
  }

  /** As JSON. */
  async state(id: string, signal?: AbortSignal): Promise<string> {
    const maxBytes = MAX_STATE_MIB * 2 ** 20;
    const { text } = await this.repeating({ method: 'GET', path: [id, 'state'], maxBytes, signal });
    return this.redactor.plain(text);
  }

  /** A session that is gone already is closed. */
  async close(id: string): Promise<void> {
    await this.repeating({ method: 'DELETE', path: [id], accepts: 404, timeoutMs: CLOSE_TIMEOUT_MS });
  }

  private async repeating(request: Request): Promise<OutboundResponse> {
    for (const pause of PAUSES_MS) {
      try {
        return await this.send(request);
      } catch (error) {
        if (!(error instanceof FaultError && error.fault.kind === 'outage')) throw error;
        await setTimeout(pause);
      }
    }
    return this.send(request);
  }

  private async send({ path, accepts, ...request }: Request): Promise<OutboundResponse> {
    const url = new URL(this.sandbox.url!);
    const route = ['/sessions', ...path.map((segment) => encodeURIComponent(segment.toWellFormed()))].join('/');
    url.pathname = url.pathname.replace(/\/$/, '') + route;
    const limits = { timeoutMs: milliseconds(this.sandbox.timeout ?? '60s'), maxBytes: MAX_RESPONSE_BYTES };
    const sent = { url, headers: requestHeaders(this.sandbox), followRedirects: false, ...limits, ...request };
    const failed = (kind: Fault['kind'], why: string, stopsRun?: boolean) =>
      sandboxFault(
        kind,
        this.redactor.text(`The sandbox failed at ${request.method} ${route.slice(0, 300)}. ${why}`),
        stopsRun,
      );

    const response = await this.http.request(sent).catch((error: unknown) => {
      request.signal?.throwIfAborted();
      if (!(error instanceof OutboundError)) throw error;
      if (error.failure === 'refused') throw failed('rejected', error.message, true);
      throw failed(error.failure === 'too_large' ? 'misbehaviour' : 'outage', error.message);
    });
    const { status, text } = response;
    if ((status >= 200 && status < 300) || status === accepts) return response;
    const answered = `It answered ${status}: ${this.redactor.text(text).slice(0, 300).toWellFormed()}`;
    if (status === 401 || status === 403) throw failed('rejected', `Check \`world.apiKey\`. ${answered}`, true);
    throw failed(status >= 500 || status === 408 || status === 429 ? 'outage' : 'rejected', answered);
  }
}

/** In an address, `.` and `..` would name another route. */
const isSegment = (name: string): boolean => !/^\.{0,2}$/.test(name) && name.length <= 1000;

/** A response that is not JSON goes to the agent as text. */
function responseIn(text: string, tool: string): Json {
  try {
    return text ? parseBounded(text) : null;
  } catch (error) {
    if (!(error instanceof JsonTooLarge)) return text;
    throw sandboxFault('misbehaviour', `The sandbox's response for ${tool} ${error.message}.`);
  }
}
