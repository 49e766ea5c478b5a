import { Agent } from 'undici';
import { guardedConnector, type AddressRule } from './address-guard.ts';
import { Collector, type TimedResponse } from './collector.ts';
import { HttpExchange, type Limits, type OutboundRequest, type Receiver } from './exchange.ts';
import { OutboundError } from './outbound-error.ts';
import { ProxyDispatcher, type Proxies } from './proxy.ts';
import type { OutboundResponse, ResponseHeaders } from './response.ts';
import { OutboundSocket } from './socket.ts';

export type { OutboundSocket, SocketMessage } from './socket.ts';
export type { Limits, OutboundRequest, OutboundResponse, ResponseHeaders, TimedResponse };

const BODILESS = new Set([204, 205, 304]);
/** Each exchange keeps its own deadline. */
const NO_TIMEOUTS = { headersTimeout: 0, bodyTimeout: 0 };

interface Confinement {
  /** What errors say in place of the host. */
  label: string;
  allows: (url: URL) => boolean;
}

/** An HTTP client that connects only to the addresses that its rule allows. Every failure is an `OutboundError`. */
export class HttpClient {
  private readonly agent: Agent | ProxyDispatcher;
  private readonly sockets = new Set<OutboundSocket>();
  private readonly confinement?: Confinement;

  /** Takes a rule or proxies, never both: a proxy looks names up by itself, so no rule could see the address. */
  constructor(route: AddressRule | Proxies = {}) {
    if (typeof route === 'function') this.agent = new Agent({ ...NO_TIMEOUTS, connect: guardedConnector(route) });
    else if (route.HTTPS_PROXY || route.HTTP_PROXY) this.agent = new ProxyDispatcher(route, NO_TIMEOUTS);
    else this.agent = new Agent(NO_TIMEOUTS);
  }

  /** A view of this client, on the same pool, that reaches only the URLs that `allows` accepts and follows no redirect. */
  confined(label: string, allows: Confinement['allows']): HttpClient {
    return Object.create(this, { confinement: { value: { label, allows } } }) as HttpClient;
  }

  /** Resolves with the whole answer, whatever its status. */
  request(request: OutboundRequest): Promise<TimedResponse> {
    return new Promise((resolve, reject) => this.send(request, new Collector(request.until, resolve, reject)));
  }

  /** A `fetch` for SDKs and streams, under the same guard and limits. */
  fetcher(limits: Limits = {}): typeof fetch {
    return async (input, init) => {
      const asked = new Request(input, init);
      const cancelled = new AbortController();
      return this.stream(cancelled, {
        ...limits,
        url: new URL(asked.url),
        method: asked.method,
        headers: Object.fromEntries(asked.headers),
        body: asked.body ? await asked.bytes() : undefined,
        // A Request's own signal stops following its source once the Request is collected.
        signal: AbortSignal.any([init?.signal ?? asked.signal, cancelled.signal]),
        followRedirects: asked.redirect === 'follow',
      });
    };
  }

  /** Starts to open a WebSocket, under the same guard and limits. Wait for its `handshake`. */
  socket(request: OutboundRequest): OutboundSocket {
    const refusal = this.refusalOf(request);
    if (refusal) throw refusal;
    return new OutboundSocket(this.agent, request, this.sockets);
  }

  close(): Promise<void> {
    for (const socket of this.sockets) socket.destroy();
    return this.agent.destroy();
  }

  private refusalOf({ url }: OutboundRequest): OutboundError | undefined {
    if (!this.confinement || this.confinement.allows(url)) return undefined;
    return new OutboundError('refused', `The address is outside what ${this.confinement.label} allows.`);
  }

  private stream(cancelled: AbortController, request: OutboundRequest): Promise<Response> {
    return new Promise((resolve, reject) => {
      const body = new ReadableStream<Uint8Array>({
        cancel: () => cancelled.abort(),
        start: (sink) =>
          this.send(request, {
            start(status, received) {
              const headers = Object.entries(received).flatMap(([name, values = []]) =>
                [values].flat().map((value): [string, string] => [name, value]),
              );
              resolve(Promise.try(() => new Response(BODILESS.has(status) ? null : body, { status, headers })));
            },
            data: (chunk) => sink.enqueue(chunk),
            end: () => sink.close(),
            fail(error) {
              sink.error(error);
              reject(error);
            },
          }),
      });
    });
  }

  private send(request: OutboundRequest, receiver: Receiver, redirects = 0): void {
    if (!isHttp(request.url)) return receiver.fail(new OutboundError('refused', 'The address must be http or https.'));
    const refusal = this.refusalOf(request);
    if (refusal) return receiver.fail(refusal);
    const { confinement } = this;
    let next: OutboundRequest | undefined;
    new HttpExchange(request, {
      start(status, headers, isFramed) {
        if (redirects < MAX_REDIRECTS && !confinement) next = redirected(request, status, headers.location);
        if (!next) receiver.start(status, headers, isFramed);
      },
      data: (chunk) => !next && receiver.data(chunk),
      end: () => (next ? this.send(next, receiver, redirects + 1) : receiver.end()),
      fail: ({ failure, message, sent }) => {
        const viaProxy = !sent && this.agent instanceof ProxyDispatcher && !this.agent.isDirect(request.url);
        const advice = viaProxy && failure !== 'aborted' ? ' Check HTTPS_PROXY, HTTP_PROXY and NO_PROXY.' : '';
        const shown = confinement ? withoutHost(message, request.url, confinement.label) : message;
        receiver.fail(new OutboundError(failure, shown + advice, sent || redirects > 0));
      },
    }).send(this.agent);
  }
}

const MAX_REDIRECTS = 5;
const REDIRECTS = new Set([301, 302, 303, 307, 308]);

const withoutHost = (message: string, { host, hostname }: URL, label: string): string =>
  message.replaceAll(host, label).replaceAll(hostname, label);

const isHttp = (url: URL): boolean => url.protocol === 'http:' || url.protocol === 'https:';

/** The request that follows an answer, if that is a redirect which is safe to follow. */
function redirected(request: OutboundRequest, status: number, location: unknown): OutboundRequest | undefined {
  if (!REDIRECTS.has(status) || typeof location !== 'string' || request.followRedirects === false) return undefined;
  const url = URL.parse(location, request.url.href);
  if (!url || !isHttp(url)) return undefined;
  const next = status === 303 ? { ...request, url, method: 'GET', body: undefined } : { ...request, url };
  if (url.origin === request.url.origin) return next;
  // Any header, and any body, may hold a credential.
  return next.body === undefined ? { ...next, headers: undefined } : undefined;
}
