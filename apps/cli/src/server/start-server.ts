import type { ServiceName } from '@greenroom/contracts';
import type { GatewayOptions } from '@greenroom/gateway';
import { followErasures } from '@greenroom/service-kit';
import { observer } from '@greenroom/telemetry';
import { openPlatform, type OpenPlatform } from './open-platform.ts';
import { serveProbes } from './probe-server.ts';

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
  // The stores open while the services' code loads.
  const [platform, { startGateway, startWorkers }] = await Promise.all([
    openPlatform(dataDir),
    import('./services.ts'),
  ]);
  const { backend, settings, logger } = platform;
  const platformOf = (service: ServiceName) => ({ ...platform, backend: observer.backend(service, backend) });
  const closing = new AbortController();
  await followErasures(backend.log, logger, closing.signal);

  const gateway = services.includes('gateway') ? await startGateway(platformOf('gateway'), gatewayOptions) : undefined;
  if (gateway) settings.GREENROOM_PUBLIC_URL ??= gateway.url;
  const workers = await Promise.all(
    services.filter((name) => name !== 'gateway').flatMap((name) => startWorkers(name, platformOf(name))),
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
