import { SERVICE_NAMES, type ServiceName } from '@greenroom/contracts';
import { Refusal } from '@greenroom/documents';
import { EvaluatorModule } from '@greenroom/evaluator';
import { startGateway, type GatewayOptions } from '@greenroom/gateway';
import { ResultsProjectionModule } from '@greenroom/results-projection';
import { RunOrchestratorModule } from '@greenroom/run-orchestrator';
import { startService } from '@greenroom/service-kit';
import { SimulatorModule } from '@greenroom/simulator';
import { TestCatalogModule } from '@greenroom/test-catalog';
import { openPlatform, type OpenPlatform } from './open-platform.ts';

const MODULES = {
  'test-catalog': TestCatalogModule,
  'run-orchestrator': RunOrchestratorModule,
  simulator: SimulatorModule,
  evaluator: EvaluatorModule,
  'results-projection': ResultsProjectionModule,
};

export interface ServerOptions extends GatewayOptions {
  dataDir: string;
  services: readonly ServiceName[];
}

export interface Server extends Pick<OpenPlatform, 'recover'> {
  /** The gateway's address, when this process runs it. */
  url?: string;
  close(): Promise<void>;
}

/** Runs the named services in this process. */
export async function startServer({ dataDir, services, ...gatewayOptions }: ServerOptions): Promise<Server> {
  if (services.length < SERVICE_NAMES.length && !process.env.GREENROOM_MONGODB_URL)
    throw new Refusal(
      'invalid',
      'One service can run only in a cluster. Set GREENROOM_MONGODB_URL and GREENROOM_NATS_URL.',
    );
  const platform = await openPlatform(dataDir);
  const gateway = services.includes('gateway') ? await startGateway(platform, gatewayOptions) : undefined;
  if (gateway) platform.settings.GREENROOM_PUBLIC_URL ??= gateway.url;
  const workers = await Promise.all(
    services.filter((name) => name !== 'gateway').map((name) => startService(name, MODULES[name], platform)),
  );
  return {
    url: gateway?.url,
    recover: platform.recover,
    async close() {
      // The gateway goes last, since agents that are mid-turn still call their tools through it.
      await Promise.all(workers.map((worker) => worker.close()));
      await gateway?.close();
      await platform.backend.close();
    },
  };
}
