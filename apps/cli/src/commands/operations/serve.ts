import { once } from 'node:events';
import { join } from 'node:path';
import { Option, type Command } from 'commander';
import { SERVICE_NAMES, type ServiceName } from '@greenroom/contracts';
import { Refusal } from '@greenroom/errors';
import { body, greenroom } from '@greenroom/sdk';
import { example } from '../../help.ts';
import { announceServer, forgetServer, newProcessKey } from '../../local-server.ts';
import { dataDirOption, wholeNumber, type StoreOptions } from '../../options.ts';

const LOOPBACK = /^(localhost|127\.[\d.]+|::1)$/;
const MAX_PORT = 65_535;

interface ServeOptions extends StoreOptions {
  host: string;
  port: number;
  service?: ServiceName;
}

export function addServeCommand(program: Command): void {
  program
    .command('serve')
    .description('serve the API and the web workspace')
    .option('--port <number>', 'the port; 0 takes any free one', wholeNumber(0), 7400)
    .option('--host <address>', 'the address to listen on', '127.0.0.1')
    .addOption(new Option('--service <name>', 'run one service of a cluster').choices(SERVICE_NAMES))
    .addOption(dataDirOption())
    .addHelpText('after', example('greenroom serve --port 7400'))
    .action(serve);
}

async function serve(options: ServeOptions): Promise<void> {
  const { dataDir, host, port, service } = options;
  const { isCluster } = await checkSetUp(options);
  const { startServer } = await import('../../server/start-server.ts');
  const processKey = isCluster ? undefined : newProcessKey();
  const server = await startServer({
    dataDir,
    host,
    port,
    services: service ? [service] : SERVICE_NAMES,
    processKey,
    // The bundle is in dist/cli.
    webRoot: join(import.meta.dirname, '..', 'web'),
    showOperatorKey: (key) => console.log(`The operator's key, shown only this once:\n  GREENROOM_ADMIN_KEY=${key}`),
  });
  const stopped = Promise.race([once(process, 'SIGINT'), once(process, 'SIGTERM')]);
  server.recover();

  const lines = [server.url ? `Greenroom is listening on ${server.url}` : `Greenroom's ${service} is running`];
  if (server.url && processKey) {
    const local = { url: server.url, key: processKey };
    announceServer(dataDir, local);
    // Print a sign-in link only on loopback. A shared server's output goes to a log that many people can read.
    if (LOOPBACK.test(host)) lines.push(`Sign in: ${(await body(greenroom(local).POST('/v1/sign-in-links'))).url}`);
  }
  console.log(lines.join('\n'));

  await stopped;
  if (processKey) forgetServer(dataDir);
  await server.close();
}

async function checkSetUp({ host, port }: ServeOptions): Promise<{ isCluster: boolean }> {
  const { MIN_KEY_LENGTH, readSettings } = await import('@greenroom/settings');
  const { GREENROOM_MONGODB_URL: mongodb, GREENROOM_ADMIN_KEY: adminKey } = readSettings(process.env);
  if (port > MAX_PORT) throw new Refusal('invalid', `--port goes up to ${MAX_PORT}.`);
  if (adminKey && adminKey.length < MIN_KEY_LENGTH && !LOOPBACK.test(host)) {
    throw new Refusal(
      'invalid',
      `To listen on ${host}, GREENROOM_ADMIN_KEY needs ${MIN_KEY_LENGTH} characters or more.`,
    );
  }
  return { isCluster: Boolean(mongodb) };
}
