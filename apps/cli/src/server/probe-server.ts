import { once } from 'node:events';
import { createServer, type Server } from 'node:http';
import type { Backend } from '@greenroom/backend';
import { Refusal } from '@greenroom/errors';

/** `/healthz` and `/readyz` for a service that has no HTTP API of its own. */
export async function serveProbes({ log, bus }: Backend, host: string, port: number): Promise<Server> {
  const statusOf = async (path = '') => {
    if (path === '/readyz') await Promise.all([log.ping(), bus.ping()]);
    return ['/healthz', '/readyz'].includes(path) ? 200 : 404;
  };
  const server = createServer((request, response) => {
    const answer = (status: number) => response.writeHead(status, { connection: 'close' }).end();
    statusOf(request.url).then(answer, () => answer(503));
  });
  await once(server.listen(port, host), 'listening').catch((error: Error) => {
    throw new Refusal('invalid', `GREENROOM_PROBE_PORT cannot be used: ${error.message}`);
  });
  return server;
}
