import { headOf, type EventLog } from '@greenroom/backend';
import { TOMBSTONES, type Cause, type RotationReason } from '@greenroom/contracts';
import type { Secrets } from '@greenroom/secrets';
import { Signer } from '../file/signing.ts';
import { appendSigned, isProvedBy, signerAfter, type SignedEvent, type SignedType } from './tombstones.ts';

export interface SigningKeys {
  publicKey: string;
  /** Newest first. */
  earlier: { publicKey: string; retiredAt: string }[];
}

/** The present key, and each earlier one that the key after it has vouched for. */
export async function signingKeys(log: EventLog, secrets: Secrets): Promise<SigningKeys> {
  const at = async (version = 0) =>
    version ? (await log.read<SignedType>(TOMBSTONES, { after: version - 1, limit: 1 }))[0] : undefined;
  let last = await log.last<SignedType>(TOMBSTONES);
  const keys: SigningKeys = { publicKey: signerAfter(secrets, last).publicKey, earlier: [] };
  for (let key = keys.publicKey; ;) {
    const rotation = await at(last?.data.proof?.keyVersion);
    if (rotation?.type !== 'SigningKeyRotated' || !isProvedBy(key, rotation)) return keys;
    key = rotation.data.formerKey;
    keys.earlier.push({ publicKey: key, retiredAt: rotation.time });
    last = await at(rotation.version - 1);
  }
}

function rotate(
  log: EventLog,
  secrets: Secrets,
  cause: Cause,
  reason: RotationReason,
  formerKey: (last?: SignedEvent) => string,
) {
  return appendSigned<'SigningKeyRotated'>(log, cause, (last) => ({
    event: { type: 'SigningKeyRotated', data: { formerKey: formerKey(last), reason } },
    signer: new Signer(secrets, headOf(last).version + 1),
  }));
}

export async function rotateSigningKey(log: EventLog, secrets: Secrets, cause: Cause): Promise<void> {
  await rotate(log, secrets, cause, 'signing', (last) => signerAfter(secrets, last).publicKey);
}

/**
 * Has the new master key's signing key vouch for the one before, unless it has already. Without the `former` master key,
 * only the last tombstone can say which key that was.
 */
export async function handOverSigning(log: EventLog, secrets: Secrets, cause: Cause, former?: Secrets): Promise<void> {
  const last = await log.last<SignedType>(TOMBSTONES);
  const lastKey = last?.data.proof?.publicKey;
  if (lastKey === signerAfter(secrets, last).publicKey) return;
  if (former) await rotate(log, secrets, cause, 'master', (event) => signerAfter(former, event).publicKey);
  else if (lastKey) await rotate(log, secrets, cause, 'lost', () => lastKey);
}
