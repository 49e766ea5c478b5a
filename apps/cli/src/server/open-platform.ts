import type { Backend } from '@greenroom/backend';
import { openEmbedded, type EmbeddedBackend } from '@greenroom/backend-embedded';
import { SUBSCRIPTIONS } from '@greenroom/contracts';
import { milliseconds } from '@greenroom/duration';
import { createLogger, type Logger, type Platform } from '@greenroom/service-kit';
import { readSettings, type Settings } from '@greenroom/settings';
import { startTelemetry } from '@greenroom/telemetry';
import { EXIT } from '../exit-code.ts';
import { confirmedMasterKey, secretsUnder } from './master-key.ts';
import manifest from '#manifest' with { type: 'json' };

export type OpenPlatform = Platform & Pick<EmbeddedBackend, 'recover'>;

export async function openPlatform(dataDir: string): Promise<OpenPlatform> {
  const settings = readSettings(process.env);
  const logger = createLogger(settings.GREENROOM_LOG_LEVEL);
  await startTelemetry(process.env, manifest.version, warnTo(logger));
  const backend = await openBackend(dataDir, settings, logger);
  const secrets = await secretsUnder(backend, await confirmedMasterKey(backend, dataDir, settings));
  return { backend, secrets, settings, logger, recover: (wanted) => backend.recover(wanted) };
}

/** Opens the store with no service on it, and without checking the master key. */
export async function withStore(
  dataDir: string,
  work: (backend: Backend, dataDir: string, settings: Settings) => Promise<void>,
): Promise<void> {
  const settings = readSettings(process.env);
  const backend = await openBackend(dataDir, settings, createLogger(settings.GREENROOM_LOG_LEVEL));
  await work(backend, dataDir, settings).finally(() => backend.close());
}

async function openBackend(dataDir: string, settings: Settings, logger: Logger): Promise<EmbeddedBackend> {
  const { GREENROOM_MONGODB_URL: mongodbUrl, GREENROOM_NATS_URL: natsUrl } = settings;
  if (!mongodbUrl || !natsUrl)
    return openEmbedded({ dataDir, subscriptions: SUBSCRIPTIONS, onFailure: (error) => stop(dataDir, error) });

  const { openCluster } = await import('@greenroom/backend-cluster');
  const backend = await openCluster({
    mongodbUrl,
    natsUrl,
    subscriptions: SUBSCRIPTIONS,
    leaseMs: milliseconds(settings.GREENROOM_LEASE),
    warn: warnTo(logger),
  });
  // A cluster takes up unfinished work by itself.
  return { ...backend, recover() {} };
}

const warnTo = (logger: Logger) => (error: unknown, message: string) => logger.warn({ err: error }, message);

// Going on would pay for calls whose answers cannot be kept.
function stop(dataDir: string, error: unknown): never {
  console.error(`Greenroom cannot write to ${dataDir}: ${String(error)}`);
  console.error('What was committed is safe. Mend the cause, then use `greenroom resume` or `greenroom serve`.');
  process.exit(EXIT.unresolved);
}
