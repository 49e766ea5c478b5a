import type { Duplex } from 'node:stream';
import { WebSocket, type Dispatcher } from 'undici';
import { decodeBody } from './charset.ts';
import type { TimedResponse } from './collector.ts';
import {
  connectionError,
  DEFAULT_MAX_BYTES,
  DEFAULT_TIMEOUT_MS,
  LONGEST_TIMER_MS,
  type OutboundRequest,
} from './exchange.ts';
import { OutboundError } from './outbound-error.ts';
import type { OutboundResponse, ResponseHeaders } from './response.ts';

const NORMAL = 1000;
/** A close frame with no code, which is what many libraries send by default. */
const NO_CODE = 1005;
/** How long a server gets to answer our close frame. */
const CLOSING_MS = 1000;
/** So that a flood of empty messages reaches the limit too. */
const BYTES_PER_MESSAGE = 64;

export interface SocketMessage extends Pick<OutboundResponse, 'text' | 'garbled'> {
  /** By `performance.now()`. */
  at: number;
}

/** A WebSocket whose messages wait until they are asked for, within a limit. */
export class OutboundSocket {
  /** Set once no more can come: `closed` if the server meant that, and else what went wrong. */
  ending?: 'closed' | OutboundError;
  private readonly socket: WebSocket;
  private readonly inbox: SocketMessage[] = [];
  private readonly maxBytes: number;
  private readonly host: string;
  private bytes = 0;
  private wake?: () => void;
  private connection?: Duplex;
  private answer?: { status: number; headers: ResponseHeaders };

  /** `open` is the set of a client's sockets, which this is in until it ends. */
  constructor(
    dispatcher: Pick<Dispatcher, 'dispatch'>,
    private readonly request: OutboundRequest,
    private readonly open: Set<OutboundSocket>,
  ) {
    const { url, headers, maxBytes = DEFAULT_MAX_BYTES } = request;
    [this.host, this.maxBytes] = [url.host, maxBytes];
    const watched = {
      webSocketOptions: { maxPayloadSize: maxBytes, maxFragments: maxBytes / BYTES_PER_MESSAGE },
      dispatch: (options: Dispatcher.DispatchOptions, handler: Dispatcher.DispatchHandler) =>
        dispatcher.dispatch({ ...options, allowH2: false } as typeof options, this.watching(handler)),
    };
    try {
      this.socket = new WebSocket(url, { headers, dispatcher: watched as unknown as Dispatcher });
    } catch {
      // The error may quote a header, which may be a key.
      throw new OutboundError('refused', 'The address or a header is not valid for a WebSocket.');
    }
    this.socket.binaryType = 'arraybuffer';
    this.socket.onopen = () => this.wake?.();
    this.socket.onmessage = ({ data }) => this.receive(data as string | ArrayBuffer);
    this.socket.onerror = () => this.failed();
    this.socket.onclose = ({ code }) => {
      const message = `The connection to ${this.host} ended with the WebSocket code ${code}.`;
      this.end(code === NORMAL || code === NO_CODE ? 'closed' : new OutboundError('cut', message, true));
    };
    open.add(this);
  }

  /** The answer to the opening request, whatever its status. Only after a 101 is the socket open. */
  async handshake(): Promise<TimedResponse> {
    const { timeoutMs = DEFAULT_TIMEOUT_MS, signal } = this.request;
    await this.change(timeoutMs, signal);
    const { answer, ending } = this;
    if (answer?.status === 101 && (this.socket.readyState === WebSocket.OPEN || this.inbox.length))
      return { ...answer, text: '', durationMs: 0 };
    this.close();
    if (answer && answer.status !== 101) return { ...answer, text: '', durationMs: 0 };
    if (ending instanceof OutboundError) throw ending;
    throw new OutboundError(
      'timeout',
      `${this.host} did not finish answering the request for a WebSocket within ${timeoutMs / 1000} s.`,
    );
  }

  /** The limit on what the server sends starts anew with each message to it. */
  send(text: string): void {
    if (!this.inbox.length) this.bytes = 0;
    this.socket.send(text);
  }

  /** All the messages that have come, or else the next ones. None, if the time passes or the socket ends first. */
  async take(withinMs: number, signal?: AbortSignal): Promise<SocketMessage[]> {
    if (!this.inbox.length && withinMs > 0) await this.change(withinMs, signal);
    return this.inbox.splice(0);
  }

  close(): void {
    this.end(new OutboundError('cut', `The connection to ${this.host} was closed by Greenroom.`, true));
  }

  /** Does not wait for the server to agree. */
  destroy(): void {
    this.close();
    this.connection?.destroy();
  }

  private async change(withinMs: number, signal?: AbortSignal): Promise<void> {
    if (!this.ending && !signal?.aborted) {
      const { promise, resolve } = Promise.withResolvers<void>();
      const wake = (this.wake = () => resolve());
      // After a busy spell, timers run before input is read. What has arrived by then was in time.
      const timer = setTimeout(() => setImmediate(wake), Math.min(withinMs, LONGEST_TIMER_MS));
      signal?.addEventListener('abort', wake);
      await promise;
      clearTimeout(timer);
      signal?.removeEventListener('abort', wake);
    }
    if (!signal?.aborted) return;
    this.close();
    throw new OutboundError('aborted', 'The request was cancelled.');
  }

  private receive(data: string | ArrayBuffer): void {
    if (this.ending) return;
    this.bytes += BYTES_PER_MESSAGE + (typeof data === 'string' ? Buffer.byteLength(data) : data.byteLength);
    if (this.bytes > this.maxBytes) return this.end(this.tooLarge());
    const body = typeof data === 'string' ? { text: data } : decodeBody({}, new Uint8Array(data), false);
    this.inbox.push({ ...body, at: performance.now() });
    this.wake?.();
  }

  /** undici gives no cause. If the server did not end the connection, undici did, over a message that it refused. */
  private failed(): void {
    const { connection } = this;
    if (connection && !connection.readableEnded && !(connection.errored && 'syscall' in connection.errored))
      this.end(this.tooLarge(', or with something that is not WebSocket'));
    else this.end(new OutboundError('cut', `The connection to ${this.host} broke.`, true));
  }

  private tooLarge(orElse = ''): OutboundError {
    return new OutboundError(
      'too_large',
      `${this.host} answered with more than ${this.maxBytes} bytes${orElse}.`,
      true,
    );
  }

  private end(ending: NonNullable<OutboundSocket['ending']>): void {
    if (this.ending) return;
    this.ending = ending;
    this.socket.close(NORMAL);
    const drop = () => {
      this.connection?.destroy();
      this.open.delete(this);
    };
    setTimeout(drop, CLOSING_MS).unref();
    this.wake?.();
  }

  /** The WebSocket API hides why a handshake failed, and the connection under it. */
  private watching(handler: Dispatcher.DispatchHandler): Dispatcher.DispatchHandler {
    const watched: Dispatcher.DispatchHandler = {
      ...handler,
      onResponseStart: (controller, status, headers) => {
        if (status < 200) return;
        this.answer = { status, headers };
        controller.abort(new Error('The server did not switch protocols.'));
      },
      onRequestUpgrade: (controller, status, headers, connection) => {
        [this.answer, this.connection] = [{ status, headers }, connection];
        return handler.onRequestUpgrade?.call(watched, controller, status, headers, connection);
      },
      onResponseError: (controller, error) => {
        this.end(connectionError(this.host, error, false));
        handler.onResponseError?.call(watched, controller, error);
      },
    };
    return watched;
  }
}
