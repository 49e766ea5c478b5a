import { createHmac, randomBytes } from 'node:crypto';
import { existsSync, linkSync, mkdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import type { Collection, DocumentStore } from '@greenroom/backend';
import { OPERATOR_TENANT } from '@greenroom/contracts';
import { Refusal } from '@greenroom/errors';

const INSTALLATION: Collection<string> = 'installation';

/** The data folder's master key, made on first use. */
export function masterKeyIn(dataDir: string): string {
  const file = join(dataDir, 'master.key');
  if (!existsSync(file)) create(file, dataDir);
  return readFileSync(file, 'utf8');
}

// Linking is atomic and never overwrites, so services that start together agree on one whole key.
function create(file: string, dataDir: string): void {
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
}

/** A process with another key would save secrets that the rest of its cluster cannot read. */
export async function confirmSharedKey(documents: DocumentStore, masterKey: string): Promise<void> {
  const [key, value] = ['master-key', createHmac('sha256', masterKey).update('fingerprint').digest('base64url')];
  await documents.put(OPERATOR_TENANT, INSTALLATION, { key, version: 1, value });
  if ((await documents.get(OPERATOR_TENANT, INSTALLATION, key))?.value === value) return;
  throw new Refusal(
    'invalid',
    'This cluster uses another master key. Give every service the same GREENROOM_MASTER_KEY.',
  );
}
