import { headOf } from '@greenroom/backend';
import type { Checkpoint, StoredEvent } from '@greenroom/contracts';
import { isSignedBy, type Signer } from '../file/signing.ts';

const signedText = ({ format, takenAt, number, hash }: Omit<Checkpoint, 'publicKey' | 'signature'>) =>
  [format, takenAt, number, hash].join(' ');

export function checkpointAt(event: StoredEvent, signer: Signer): Checkpoint {
  const { version: number, hash } = headOf(event);
  const fields = { format: 'greenroom-checkpoint', takenAt: event.time, number, hash } as const;
  return { ...fields, publicKey: signer.publicKey, signature: signer.sign(signedText(fields)) };
}

/** Whether the key that it names signed it. Whose key that is, is for the caller to check. */
export const isIntact = (checkpoint: Checkpoint): boolean =>
  isSignedBy(checkpoint.publicKey, signedText(checkpoint), checkpoint.signature);
