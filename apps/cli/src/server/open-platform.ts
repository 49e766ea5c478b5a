import { randomBytes } from 'node:crypto';
import { existsSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { openEmbedded, type EmbeddedBackend } from '@greenroom/backend-embedded';
import { SUBSCRIPTIONS } from '@greenroom/contracts';
import { Secrets } from '@greenroom/secrets';
import { createLogger, readSettings, type Platform } from '@greenroom/service-kit';
import { EXIT } from '../exit-code.ts';

export type OpenPlatform = Platform & Pick<EmbeddedBackend, 'recover'>;

export async function openPlatform(dataDir: string): Promise<OpenPlatform> {
  const settings = readSettings(process.env);
  const logger = createLogger(settings.GREENROOM_LOG_LEVEL);
  const backend = openEmbedded({ dataDir, subscriptions: SUBSCRIPTIONS, onFailure: (error) => stop(dataDir, error) });
  const secrets = new Secrets(backend.documents, settings.GREENROOM_MASTER_KEY ?? masterKeyIn(dataDir));
  return { backend, secrets, settings, logger, recover: (wanted) => backend.recover(wanted) };
}

function masterKeyIn(dataDir: string): string {
  const file = join(dataDir, 'master.key');
  if (!existsSync(file)) writeFileSync(file, randomBytes(32).toString('base64url'), { mode: 0o600, flush: true });
  return readFileSync(file, 'utf8');
}

// Going on would pay for calls whose answers cannot be kept.
function stop(dataDir: string, error: unknown): never {
  console.error(`Greenroom cannot write to ${dataDir}: ${String(error)}`);
  console.error('What was committed is safe. Mend the cause, then use `greenroom resume` or `greenroom serve`.');
  process.exit(EXIT.unresolved);
}
