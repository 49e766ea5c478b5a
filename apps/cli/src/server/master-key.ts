import { createHmac, randomBytes } from 'node:crypto';
import { existsSync, linkSync, mkdirSync, readFileSync, renameSync, rmSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { handOverSigning } from '@greenroom/audit';
import type { Backend, Collection } from '@greenroom/backend';
import { newId, OPERATOR_TENANT } from '@greenroom/contracts';
import { Refusal } from '@greenroom/errors';
import { decrypt, encrypt, Secrets, type FormerKey } from '@greenroom/secrets';
import type { Settings } from '@greenroom/settings';
import { tenantIds } from '@greenroom/tenants';

const INSTALLATION: Collection<string> = 'installation';
const FINGERPRINT = 'master-key';
/** While a rotation is under way, the recorded fingerprint is the old one, this, and the new one. */
const BECOMING = ' > ';
const IF_LOST = 'If that key is lost, run `greenroom accept-master-key`, and then give each secret again.';

const fileIn = (dataDir: string) => join(dataDir, 'master.key');
const textOf = (file: string) => (existsSync(file) ? readFileSync(file, 'utf8') : undefined);
const keyIn = (dataDir: string) => textOf(fileIn(dataDir));
const fingerprintOf = (key: string) => createHmac('sha256', key).update('fingerprint').digest('base64url');
const formerKeysOf = (key: string) => `former-keys ${fingerprintOf(key)}`;
const operator = () => ({ actor: 'operator', causation: `command/${newId()}` });

/**
 * The master key, which is made on first use. Any other key than the store's own is refused: it could not read the
 * saved secrets, and would sign exports and webhooks as a stranger.
 */
export async function confirmedMasterKey(backend: Backend, dataDir: string, settings: Settings): Promise<string> {
  const { documents } = backend;
  const recorded = () => stored(backend, FINGERPRINT);
  // Look at the store first: a process that starts at the same time makes the file before it stores anything.
  const known = await recorded();
  if (known?.includes(BECOMING))
    throw new Refusal(
      'invalid',
      'A rotation of the master key was cut short. Run `greenroom rotate-key master` again, with the same keys.',
    );
  const isUsed = known !== undefined || (await hasEvents(backend));
  const inFile = keyIn(dataDir);
  const key = settings.GREENROOM_MASTER_KEY ?? inFile ?? (isUsed ? undefined : createKey(fileIn(dataDir)));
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
export async function acceptMasterKey(backend: Backend, dataDir: string, settings: Settings): Promise<void> {
  const key = settings.GREENROOM_MASTER_KEY ?? keyIn(dataDir) ?? createKey(fileIn(dataDir));
  await store(backend, FINGERPRINT, fingerprintOf(key));
  await handOverSigning(backend.log, await secretsUnder(backend, key), operator());
}

export const secretsUnder = async (backend: Backend, key: string): Promise<Secrets> =>
  new Secrets(backend.documents, key, await formerKeys(backend, key));

/**
 * Moves the store to a new master key: the given one, or else one that it makes and puts in the data folder. Nothing else
 * starts on the store between the first write and the last, and each step can be repeated after a crash.
 */
export async function rotateMasterKey(backend: Backend, dataDir: string, settings: Settings, given?: string) {
  const { GREENROOM_MASTER_KEY: configured } = settings;
  if (configured && !given)
    throw new Refusal('invalid', 'GREENROOM_MASTER_KEY is set, so give the new key as GREENROOM_NEW_MASTER_KEY.');
  const [from, to] = (await stored(backend, FINGERPRINT))?.split(BECOMING) ?? [];
  const key = to ? (configured ?? keyIn(dataDir) ?? '') : await confirmedMasterKey(backend, dataDir, settings);
  // Only the last write was left.
  if (fingerprintOf(key) === to) return store(backend, FINGERPRINT, to);

  const nextFile = `${fileIn(dataDir)}.next`;
  const next = given ?? textOf(nextFile) ?? createKey(nextFile);
  if (next === key) throw new Refusal('invalid', 'The new master key is the present one.');
  if (to && (from !== fingerprintOf(key) || to !== fingerprintOf(next)))
    throw new Refusal('invalid', 'A rotation between two other keys was cut short. Finish it first, with those keys.');
  await store(backend, FINGERPRINT, fingerprintOf(key) + BECOMING + fingerprintOf(next));

  const retired = [...(await formerKeys(backend, key)), { key, retiredAt: Date.now() }];
  await store(backend, formerKeysOf(next), encrypt(wrappingKey(backend, next), JSON.stringify(retired), FINGERPRINT));
  const [former, secrets] = [await secretsUnder(backend, key), await secretsUnder(backend, next)];
  for await (const tenant of tenantIds(backend.documents)) await secrets.takeOver(tenant, former);
  await handOverSigning(backend.log, secrets, operator(), former);
  if (!configured) {
    if (given) writeFileSync(nextFile, given, { mode: 0o600, flush: true });
    renameSync(nextFile, fileIn(dataDir));
  }
  await store(backend, FINGERPRINT, fingerprintOf(next));
}

const wrappingKey = ({ documents }: Backend, key: string) => new Secrets(documents, key).keyFor('former keys');

async function formerKeys(backend: Backend, key: string): Promise<FormerKey[]> {
  const encrypted = await stored(backend, formerKeysOf(key));
  return encrypted ? (JSON.parse(decrypt(wrappingKey(backend, key), encrypted, FINGERPRINT)) as FormerKey[]) : [];
}

const stored = async ({ documents }: Backend, name: string) =>
  (await documents.get(OPERATOR_TENANT, INSTALLATION, name))?.value;

async function store({ documents }: Backend, name: string, value: string): Promise<void> {
  await documents.update(OPERATOR_TENANT, INSTALLATION, name, () => value);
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
function createKey(file: string): string {
  const draft = `${file}.${process.pid}`;
  mkdirSync(dirname(file), { recursive: true, mode: 0o700 });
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
