// `npm run cluster`: the processes of docker-compose.yml on this machine, until interrupted. Their data is kept.
import { once } from 'node:events';
import { join, resolve } from 'node:path';
import { parseArgs } from 'node:util';
import { SERVICE_NAMES } from '@greenroom/contracts';
import { Cluster } from '../cluster.ts';
import { ROOT } from '../scratch.ts';

const { values } = parseArgs({
  options: {
    port: { type: 'string', default: '7400' },
    replicas: { type: 'string', default: '1' },
    'data-dir': { type: 'string', default: join(ROOT, '.greenroom', 'cluster') },
  },
});
const { GREENROOM_MONGODB_URL: _mongodb, GREENROOM_NATS_URL: _nats, ...env } = process.env;
const replicas = Object.fromEntries(SERVICE_NAMES.map((service) => [service, Number(values.replicas)]));
const cluster = await Cluster.start(resolve(values['data-dir']), { env, replicas, port: Number(values.port) });

for (const { service, process: running } of cluster.processes) {
  const show = (text: string) => process.stdout.write(text.replace(/^(?=.)/gm, `${service}: `));
  show(running.child.stdout + running.child.stderr);
  running.child.onOutput(show);
}
await Promise.race([once(process, 'SIGINT'), once(process, 'SIGTERM')]);
await cluster.stop('SIGTERM');
