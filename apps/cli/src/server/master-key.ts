import { createHmac, randomBytes } from 'node:crypto';
import { existsSync, linkSync, mkdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import type { Backend, Collection } from '@greenroom/backend';
import { OPERATOR_TENANT } from '@greenroom/contracts';
import { Refusal } from '@greenroom/errors';
import { Secrets } from '@greenroom/secrets';
import type { Settings } from '@greenroom/settings';
import { tenantIds } from '@greenroom/tenants';

const INSTALLATION: Collection<string> = 'installation';
const FINGERPRINT = 'master-key';
const IF_LOST = 'If that key is lost, run `greenroom accept-master-key`, and then give each secret again.';

const fileIn = (dataDir: string) => join(dataDir, 'master.key');
const keyIn = (dataDir: string) => (existsSync(fileIn(dataDir)) ? readFileSync(fileIn(dataDir), 'utf8') : undefined);
const fingerprintOf = (key: string) => createHmac('sha256', key).update('fingerprint').digest('base64url');

/**
 * The master key, which is made on first use. Any other key than the store's own is refused: it could not read the
 * saved secrets, and would sign exports and webhooks as a stranger.
 */
export async function confirmedMasterKey(backend: Backend, dataDir: string, settings: Settings): Promise<string> {
  const { documents } = backend;
  const recorded = async () => (await documents.get(OPERATOR_TENANT, INSTALLATION, FINGERPRINT))?.value;
  // Look at the store first: a process that starts at the same time makes the file before it stores anything.
  const known = await recorded();
  const isUsed = known !== undefined || (await hasEvents(backend));
  const inFile = keyIn(dataDir);
  const key = settings.GREENROOM_MASTER_KEY ?? inFile ?? (isUsed ? undefined : createKey(dataDir));
  if (key === undefined) throw wrongKey(dataDir, settings, 'was made with a master key that is missing');

  // The data folders of earlier releases hold no fingerprint, so their secrets are the only proof.
  if (known === undefined) {
    const opens = await new Secrets(documents, key).opensAny(tenantIds(documents));
    if (opens === false) throw wrongKey(dataDir, settings);
    // With two keys and no proof, recording this one could lock out the right one.
    if (isUsed && opens === undefined && key !== (inFile ?? key)) return key;
    await documents.put(OPERATOR_TENANT, INSTALLATION, { key: FINGERPRINT, version: 1, value: fingerprintOf(key) });
  }
  if ((known ?? (await recorded())) !== fingerprintOf(key)) throw wrongKey(dataDir, settings);
  return key;
}

/** Makes the key at hand, or a new one, the store's own. It deletes nothing, so the old key can be accepted again. */
export async function acceptMasterKey({ documents }: Backend, dataDir: string, settings: Settings): Promise<void> {
  const key = settings.GREENROOM_MASTER_KEY ?? keyIn(dataDir) ?? createKey(dataDir);
  await documents.update(OPERATOR_TENANT, INSTALLATION, FINGERPRINT, () => fingerprintOf(key));
}

async function hasEvents({ log, documents }: Backend): Promise<boolean> {
  for await (const tenant of tenantIds(documents)) {
    if ((await log.streams(tenant, { prefix: '', limit: 1 })).length) return true;
  }
  return false;
}

function wrongKey(dataDir: string, settings: Settings, fault = 'uses another master key'): Refusal {
  const message = settings.GREENROOM_MONGODB_URL
    ? `This cluster ${fault}. Give every service the same GREENROOM_MASTER_KEY.`
    : `The data folder ${dataDir} ${fault}. Set GREENROOM_MASTER_KEY to its own key, or unset that and put the key in ${fileIn(dataDir)}.`;
  return new Refusal('invalid', `${message}\n${IF_LOST}`);
}

// Linking is atomic and never overwrites, so services that start together agree on one whole key.
function createKey(dataDir: string): string {
  const file = fileIn(dataDir);
  const draft = `${file}.${process.pid}`;
  mkdirSync(dataDir, { recursive: true, mode: 0o700 });
  writeFileSync(draft, randomBytes(32).toString('base64url'), { mode: 0o600, flush: true });
  try {
    linkSync(draft, file);
  } catch (error) {
    if (!existsSync(file)) throw error;
  } finally {
    rmSync(draft);
  }
  return readFileSync(file, 'utf8');
}
