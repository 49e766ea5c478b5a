// The one stream that says what was erased. Its events are signed, so that access to the database cannot forge one.
import { createHash } from 'node:crypto';
import { chain, headOf, retryOnConflict, stampOf, type EventLog } from '@greenroom/backend';
import { TOMBSTONES, type Cause, type NewEvent, type StoredEvent, type Tombstone } from '@greenroom/contracts';
import { Refusal } from '@greenroom/errors';
import type { Secrets } from '@greenroom/secrets';
import { isSignedBy, Signer } from '../file/signing.ts';

export type ErasureType = 'RunErased' | 'TenantErased' | 'ContentErased';
export type SignedType = ErasureType | 'SigningKeyRotated';
export type SignedEvent = StoredEvent<SignedType>;

/** `previous` ties a signature to one place in the stream, so it cannot be used again. */
function signedText(
  event: NewEvent<SignedType> & Pick<StoredEvent, 'previous' | 'time' | 'actor'>,
  keyVersion: number,
) {
  const { previous, time, actor, type, data } = event;
  return JSON.stringify([
    'greenroom-tombstone',
    previous,
    time,
    actor,
    keyVersion,
    type,
    { ...data, proof: undefined },
  ]);
}

export function isProvedBy(publicKey: string, event: SignedEvent): boolean {
  const { proof } = event.data;
  return proof?.publicKey === publicKey && isSignedBy(publicKey, signedText(event, proof.keyVersion), proof.signature);
}

/** The key that is in force after this event of the stream. */
export const signerAfter = (secrets: Secrets, last: SignedEvent | undefined): Signer =>
  new Signer(secrets, last?.data.proof?.keyVersion);

export const currentSigner = async (log: EventLog, secrets: Secrets): Promise<Signer> =>
  signerAfter(secrets, await log.last<SignedType>(TOMBSTONES));

/** Appends what `next` makes of the stream's last event, signed by the key that it names. */
export function appendSigned<T extends SignedType>(
  log: EventLog,
  cause: Cause,
  next: (last: SignedEvent | undefined) => { event: NewEvent<T>; signer: Signer },
): Promise<StoredEvent<T>> {
  return retryOnConflict(TOMBSTONES, async () => {
    const last = await log.last<SignedType>(TOMBSTONES);
    const { event, signer } = next(last) as { event: NewEvent<SignedType>; signer: Signer };
    const { keyVersion, publicKey } = signer;
    const head = headOf(last);
    const stamp = stampOf(cause);
    const signature = signer.sign(signedText({ ...event, ...stamp, previous: head.hash }, keyVersion));
    const signed = { ...event, data: { ...event.data, proof: { keyVersion, publicKey, signature } } } as NewEvent;
    const { events } = chain(TOMBSTONES, head, [signed], stamp);
    await log.write(events);
    return events[0] as StoredEvent<T>;
  });
}

export const writeTombstone = <T extends ErasureType>(
  log: EventLog,
  secrets: Secrets,
  cause: Cause,
  event: NewEvent<T>,
) =>
  appendSigned<T>(log, cause, (last) => {
    const signer = signerAfter(secrets, last);
    // No audit would ever accept a tombstone from a process that was left running through a change of master key.
    if (last?.data.proof && last.data.proof.publicKey !== signer.publicKey)
      throw new Refusal(
        'conflict',
        'The last tombstone has another signer. Restart with the present master key, and run `greenroom audit`.',
      );
    return { event, signer };
  });

export function tombstoneOf({ type, data, actor: erasedBy, time: erasedAt }: StoredEvent<ErasureType>): Tombstone {
  if (type === 'ContentErased') return { tenant: data.tenantId, ...data.subject, erasedBy, erasedAt };
  const { proof: _proof, ...erased } = data;
  return { ...erased, erasedBy, erasedAt };
}

/** What a tombstone holds of the lines that replace erased events, given the hash of each. */
export const digestOf = (hashes: string[]): string =>
  hashes.reduce((digest, hash) => digest.update(hash), createHash('sha256')).digest('base64url');
