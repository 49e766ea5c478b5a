import { once } from 'node:events';
import { Option, type Command } from 'commander';
import { SERVICE_NAMES, type ServiceName } from '@greenroom/contracts';
import { dataDirOption, wholeNumber, type StoreOptions } from '../../options.ts';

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
    .action(serve);
}

async function serve({ dataDir, host, port, service }: ServeOptions): Promise<void> {
  const { startServer } = await import('../../server/start-server.ts');
  const server = await startServer({ dataDir, host, port, services: service ? [service] : SERVICE_NAMES });
  server.recover();
  console.log(server.url ? `Greenroom is listening on ${server.url}` : `Greenroom's ${service} is running`);
  await Promise.race([once(process, 'SIGINT'), once(process, 'SIGTERM')]);
  await server.close();
}
