import { once } from 'node:events';
import { createServer, type IncomingMessage, type ServerResponse } from 'node:http';
import type { AddressInfo } from 'node:net';
import { text } from 'node:stream/consumers';

export interface LoopbackServer {
  url: string;
  close(): Promise<void>;
}

export type LoopbackHandler = (request: IncomingMessage, response: ServerResponse, body: string) => unknown;

/** An HTTP server on loopback, by default on a free port. An error in the handler becomes a 400 that names it. */
export async function serveOnLoopback(handle: LoopbackHandler, port = 0): Promise<LoopbackServer> {
  const server = createServer({ keepAliveTimeout: 120_000 }, (request, response) => {
    text(request)
      .then((body) => handle(request, response, body))
      .catch((error: unknown) => response.writeHead(400).end(`The test's server failed: ${String(error)}`));
  });
  await once(server.listen({ port, host: '127.0.0.1', backlog: 4096 }), 'listening');
  return {
    url: `http://127.0.0.1:${(server.address() as AddressInfo).port}`,
    async close() {
      server.close().closeAllConnections();
      await once(server, 'close');
    },
  };
}
