import type { Dispatcher } from 'undici';
import { OutboundError } from './outbound-error.ts';
import type { ResponseHeaders } from './response.ts';

export const DEFAULT_TIMEOUT_MS = 60_000;
export const DEFAULT_MAX_BYTES = 8 * 2 ** 20;
export const LONGEST_TIMER_MS = 2 ** 31 - 1;
/** Most servers end the body right after its closing event. Waiting for that keeps the connection for reuse. */
const LINGER_MS = 100;

export interface Limits {
  /** For one request and its whole answer. Default: 60 seconds. */
  timeoutMs?: number;
  /** For the answer's body. Default: 8 MiB. */
  maxBytes?: number;
}

export interface OutboundRequest extends Limits {
  url: URL;
  /** Default: POST with a body, GET without. */
  method?: string;
  headers?: Record<string, string>;
  body?: string | Uint8Array;
  signal?: AbortSignal;
  /** Default: true. A redirect that is not followed is returned as the answer. */
  followRedirects?: boolean;
  /**
   * For servers that keep a stream open after its closing event. Called once the headers are in, it may return a
   * function that is given each new piece of text, and that returns true when the answer is complete.
   */
  until?: (status: number, headers: ResponseHeaders) => ((piece: string) => boolean) | undefined;
}

export interface Receiver {
  /** `isFramed`: the protocol marks the end of this body, so a cut cannot pass for it. */
  start(status: number, headers: ResponseHeaders, isFramed: boolean): void;
  /** Returns true once it has all that it wants. */
  data(chunk: Buffer): boolean | void;
  end(): void;
  fail(error: OutboundError): void;
}

function ignore(): void {}

/** What an error of undici's means, before the request `wasSent` or after. */
export function connectionError(host: string, error: NodeJS.ErrnoException, wasSent: boolean): OutboundError {
  const cause = error.message || error.code;
  if (error instanceof OutboundError) return error;
  // undici reports a proxy's 407 as a mistake in the request.
  if (error.message.endsWith('(407)'))
    return new OutboundError('refused', `The proxy for ${host} wants a user and password.`);
  if (error.code === 'UND_ERR_INVALID_ARG')
    return new OutboundError('refused', `The request is not valid HTTP: ${cause}.`);
  if (wasSent) return new OutboundError('cut', `The connection to ${host} broke: ${cause}.`, true);
  if (error.code === 'UND_ERR_CONNECT_TIMEOUT')
    return new OutboundError('timeout', `${host} did not accept a connection.`);
  return new OutboundError('unreachable', `${host} cannot be reached: ${cause}.`);
}

/** One request and its answer, within limits. It ends in exactly one call of `end` or `fail`. */
export class HttpExchange implements Dispatcher.DispatchHandler {
  private readonly onAbort = { handleEvent: ignore };
  private controller?: Dispatcher.DispatchController;
  private timer?: NodeJS.Timeout;
  private over = false;
  private lingering = false;
  private bytes = 0;

  constructor(
    private readonly request: OutboundRequest,
    private readonly receiver: Receiver,
  ) {}

  send(dispatcher: Dispatcher): void {
    const { url, body, headers, signal, method = body === undefined ? 'GET' : 'POST' } = this.request;
    const cancel = () => this.fail('aborted', 'The request was cancelled.');
    if (signal?.aborted) return cancel();
    this.onAbort.handleEvent = cancel;
    signal?.addEventListener('abort', this.onAbort);
    const { timeoutMs = DEFAULT_TIMEOUT_MS } = this.request;
    const giveUp = () => this.fail('timeout', `${url.host} did not finish answering within ${timeoutMs / 1000} s.`);
    // Timers run before sockets are read. If this process was held up, an answer that came in time may be waiting.
    this.timer = setTimeout(() => setImmediate(giveUp), Math.min(timeoutMs, LONGEST_TIMER_MS));
    dispatcher.dispatch({ origin: url.origin, path: url.pathname + url.search, method, headers, body }, this);
  }

  onRequestStart(controller: Dispatcher.DispatchController): void {
    this.controller = controller;
    if (this.over) controller.abort(new Error('The exchange ended while connecting.'));
  }

  onResponseStart({ rawHeaders }: Dispatcher.DispatchController, status: number, headers: ResponseHeaders): void {
    if (status < 200) return;
    // undici gives the raw headers of HTTP/1 as a list. HTTP/2 marks the end of every body.
    const isFramed =
      !Array.isArray(rawHeaders) ||
      headers['content-length'] !== undefined ||
      /chunked\s*$/i.test(String(headers['transfer-encoding']));
    this.receiver.start(status, headers, isFramed);
  }

  onResponseData(_: unknown, chunk: Buffer): void {
    const { url, maxBytes = DEFAULT_MAX_BYTES } = this.request;
    if (this.over) return;
    const room = maxBytes - this.bytes;
    this.bytes += chunk.length;
    const isComplete = this.receiver.data(chunk.length > room ? chunk.subarray(0, room) : chunk);
    if (chunk.length > room) this.fail('too_large', `${url.host} answered with more than ${maxBytes} bytes.`);
    else if (isComplete && !this.lingering) this.linger();
  }

  onResponseEnd(): void {
    if (this.finish()) this.receiver.end();
  }

  onResponseError(_: unknown, error: NodeJS.ErrnoException): void {
    const { failure, message } = connectionError(this.request.url.host, error, this.controller !== undefined);
    this.fail(failure, message);
  }

  private linger(): void {
    this.lingering = true;
    clearTimeout(this.timer);
    this.timer = setTimeout(() => this.fail('cut', 'The answer was complete.'), LINGER_MS);
  }

  private fail(failure: OutboundError['failure'], message: string): void {
    if (!this.finish()) return;
    const error = new OutboundError(failure, message, this.controller !== undefined);
    this.controller?.abort(error);
    // A cut after the closing event loses nothing.
    if (this.lingering && failure === 'cut') this.receiver.end();
    else this.receiver.fail(error);
  }

  private finish(): boolean {
    if (this.over) return false;
    clearTimeout(this.timer);
    this.request.signal?.removeEventListener('abort', this.onAbort);
    // An AbortSignal keeps removed listeners alive until the next full garbage collection. Dropping the closure frees
    // the request and response bodies.
    this.onAbort.handleEvent = ignore;
    return (this.over = true);
  }
}
