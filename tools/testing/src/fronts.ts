// A WebSocket or a job queue in front of an HTTP agent, so that one agent and its faults can be tried in each way.
import { randomUUID } from 'node:crypto';
import { once, type EventEmitter } from 'node:events';
import type { IncomingMessage } from 'node:http';
import type { AddressInfo } from 'node:net';
import { createParser } from 'eventsource-parser';
import { WebSocketServer, type WebSocket } from 'ws';
import { serveOnLoopback, type LoopbackServer } from './stand-in/index.ts';

const SERVER_ERROR = 1011;

export interface SocketServer extends LoopbackServer {
  /** The connections that are open now. */
  clients: Set<WebSocket>;
}

/** A WebSocket server on a free port of loopback. */
export async function serveSockets(
  connected: (socket: WebSocket, request: IncomingMessage) => unknown,
): Promise<SocketServer> {
  const server = new WebSocketServer({ port: 0, host: '127.0.0.1', backlog: 4096 });
  server.on(
    'connection',
    (socket, request) =>
      void connected(
        socket.on('error', () => {}),
        request,
      ),
  );
  await once(server, 'listening');
  return {
    url: `ws://127.0.0.1:${(server.address() as AddressInfo).port}`,
    clients: server.clients,
    async close() {
      for (const socket of server.clients) socket.terminate();
      await new Promise((closed) => server.close(closed));
    },
  };
}

export const onMessage = (socket: WebSocket, handle: (text: string) => unknown) =>
  socket.on('message', (data: Buffer) => void handle(data.toString()));

/** The agent's connection ends when the `client`'s does. */
function forward(
  url: string,
  { headers: { authorization = '' } }: IncomingMessage,
  body: string,
  client: EventEmitter,
) {
  const gone = new AbortController();
  client.once('close', () => gone.abort());
  return fetch(url, { method: 'POST', headers: { authorization }, body, signal: gone.signal });
}

/** Each event of the agent's answer is a message. So is a whole body, and `[DONE]` then follows it. */
export const behindSocket = (url: string): Promise<LoopbackServer> =>
  serveSockets((socket, request) => {
    let sent: Promise<unknown> = Promise.resolve();
    const send = (data: string) => void (sent = new Promise((flushed) => socket.send(data, flushed)));
    async function relay(message: string) {
      const response = await forward(url, request, message, socket);
      if (!response.ok) return socket.close(SERVER_ERROR);
      if (response.headers.get('content-type') !== 'text/event-stream')
        return [await response.text(), '[DONE]'].forEach(send);
      const parser = createParser({ onEvent: ({ data }) => send(data) });
      for await (const piece of response.body!.pipeThrough(new TextDecoderStream())) parser.feed(piece);
    }
    onMessage(socket, (message) => relay(message).catch(() => sent.then(() => socket.terminate())));
  });

interface Job {
  message: string;
  polls: number;
  answer?: Promise<{ status: number; body: string } | undefined>;
}

/**
 * Answers 202 with a `Location`, and 202 to the first poll. The agent is asked during the second, so that it knows
 * whether its answer got out. Later polls get the same answer.
 */
export function behindPolling(url: string): Promise<LoopbackServer> {
  const jobs = new Map<string, Job>();
  return serveOnLoopback(async (request, response, message) => {
    if (request.method === 'POST') {
      const location = `/jobs/${randomUUID()}`;
      jobs.set(location, { message, polls: 0 });
      return response.writeHead(202, { location }).end('{"message":"Your request was accepted."}');
    }
    const job = jobs.get(request.url!)!;
    if (++job.polls === 1) return response.writeHead(202).end('{"status":"running"}');
    const answer = await (job.answer ??= forward(url, request, job.message, response)
      .then(async (got) => ({ status: got.status, body: await got.text() }))
      .catch(() => undefined));
    if (!answer) return response.destroy();
    return response.writeHead(answer.status, { 'content-type': 'application/json' }).end(answer.body);
  });
}
