import { once } from 'node:events';
import { createServer, request as forward, type IncomingMessage } from 'node:http';
import { connect, type AddressInfo } from 'node:net';
import { pipeline, type Duplex } from 'node:stream';

export interface ForwardProxy {
  /** With its user and password. */
  url: string;
  /** Each request's method and target. */
  seen: string[];
  close(): Promise<void>;
}

const LOGIN = 'team:p@ss-of-the-proxy';

/** An HTTP proxy that wants a password. It takes every name for loopback, so it reaches only the test's servers. */
export async function startForwardProxy(): Promise<ForwardProxy> {
  const seen: string[] = [];
  const tunnels = new Set<Duplex>();
  const admits = ({ method, url, headers }: IncomingMessage) => {
    seen.push(`${method} ${url}`);
    return headers['proxy-authorization'] === `Basic ${btoa(LOGIN)}`;
  };

  const server = createServer((request, response) => {
    if (!admits(request)) return void response.writeHead(407).end();
    const target = Object.assign(new URL(request.url!), { hostname: '127.0.0.1' });
    const onward = forward(target, { method: request.method, headers: request.headers }, (answer) =>
      pipeline(answer, response.writeHead(answer.statusCode!, answer.headers), () => {}),
    );
    request.pipe(onward).on('error', () => response.destroy());
  });
  server.on('connect', (request, socket: Duplex) => {
    if (!admits(request)) return void socket.end('HTTP/1.1 407 Proxy Authentication Required\r\n\r\n');
    tunnels.add(socket);
    socket.write('HTTP/1.1 200 Connection Established\r\n\r\n');
    pipeline(socket, connect(Number(request.url!.split(':').at(-1)), '127.0.0.1'), socket, () => {});
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  return {
    url: `http://${LOGIN.replace('@', '%40')}@127.0.0.1:${(server.address() as AddressInfo).port}`,
    seen,
    async close() {
      for (const tunnel of tunnels) tunnel.destroy();
      server.close().closeAllConnections();
      await once(server, 'close');
    },
  };
}
