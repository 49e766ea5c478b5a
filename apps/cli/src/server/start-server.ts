import type { ServiceName } from '@greenroom/contracts';
import { EvaluatorModule } from '@greenroom/evaluator';
import { startGateway, type GatewayOptions } from '@greenroom/gateway';
import { ResultsProjectionModule } from '@greenroom/results-projection';
import { RunOrchestratorModule } from '@greenroom/run-orchestrator';
import { heedErasures, startService } from '@greenroom/service-kit';
import { SimulatorModule } from '@greenroom/simulator';
import { observer } from '@greenroom/telemetry';
import { TestCatalogModule } from '@greenroom/test-catalog';
import { openPlatform, type OpenPlatform } from './open-platform.ts';
import { serveProbes } from './probe-server.ts';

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
  const platform = await openPlatform(dataDir);
  const { backend, settings, logger } = platform;
  const platformOf = (service: ServiceName) => ({ ...platform, backend: observer.backend(service, backend) });
  const closing = new AbortController();
  await heedErasures(backend.log, logger, closing.signal);

  const gateway = services.includes('gateway') ? await startGateway(platformOf('gateway'), gatewayOptions) : undefined;
  if (gateway) settings.GREENROOM_PUBLIC_URL ??= gateway.url;
  const workers = await Promise.all(
    services.filter((name) => name !== 'gateway').map((name) => startService(name, MODULES[name], platformOf(name))),
  );
  const probePort = settings.GREENROOM_PROBE_PORT;
  const probes = probePort ? await serveProbes(backend, gatewayOptions.host, probePort) : undefined;
  return {
    url: gateway?.url,
    recover: platform.recover,
    async close() {
      probes?.close();
      // The gateway goes last, since agents that are mid-turn still call their tools through it.
      await Promise.all(workers.map((worker) => worker.close()));
      await gateway?.close();
      closing.abort();
      await Promise.all([backend.close(), observer.close()]);
    },
  };
}
