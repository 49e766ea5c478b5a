import { once } from 'node:events';
import { createServer, type ServerResponse } from 'node:http';
import type { AddressInfo } from 'node:net';
import { answerConversation, type Answer } from './answers.ts';
import type { Limiter } from './limiters.ts';

export interface StandInOptions {
  latencyMs?: number;
  /** One limit over all roles. A request past it gets 429, with a `Retry-After` of one second. */
  limiter?: Limiter;
  answer?: Answer;
}

interface Traffic {
  calls: number;
  refused: number;
  requestBytes: number;
  firstAt: number;
  lastAt: number;
}

function send(response: ServerResponse, status: number, value: object): void {
  const json = JSON.stringify(value);
  if (status === 429) response.setHeader('retry-after', '1');
  response.writeHead(status, { 'content-type': 'application/json', 'content-length': Buffer.byteLength(json) });
  response.end(json);
}

/** The models and the agent, on loopback. It shares the cores with what is measured, so unlike the tests' it only counts. */
export async function startStandIn({ latencyMs, limiter, answer = answerConversation }: StandInOptions = {}) {
  const traffic: Traffic = { calls: 0, refused: 0, requestBytes: 0, firstAt: 0, lastAt: 0 };

  function serve(path: string, body: Buffer, response: ServerResponse): void {
    traffic.lastAt = performance.now();
    traffic.firstAt ||= traffic.lastAt;
    if (limiter && !limiter(traffic.lastAt)) {
      traffic.refused++;
      return send(response, 429, { error: { message: 'Too many requests.' } });
    }
    traffic.calls++;
    traffic.requestBytes += body.length;
    const reply = () => send(response, 200, answer(path.split('/')[1]!, body.toString(), path));
    if (latencyMs) setTimeout(reply, latencyMs);
    else reply();
  }

  const server = createServer({ keepAliveTimeout: 120_000 }, (request, response) => {
    const { url = '' } = request;
    if (!/^\/(customer|agent|judge)\//.test(url)) return void response.writeHead(404).end();
    const chunks: Buffer[] = [];
    request.on('data', (chunk: Buffer) => chunks.push(chunk));
    request.on('end', () => serve(url, Buffer.concat(chunks), response));
  });
  await once(server.listen({ port: 0, host: '127.0.0.1', backlog: 4096 }), 'listening');
  return {
    url: `http://127.0.0.1:${(server.address() as AddressInfo).port}`,
    traffic,
    [Symbol.dispose]: () => server.close().closeAllConnections(),
  };
}
