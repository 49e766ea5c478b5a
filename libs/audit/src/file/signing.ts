import { createPrivateKey, createPublicKey, sign, verify, type KeyObject } from 'node:crypto';
import type { Secrets } from '@greenroom/secrets';

// What RFC 8410 puts before the 32 bytes of an Ed25519 key.
const PKCS8_PREFIX = '302e020100300506032b657004220420';
const SPKI_PREFIX = '302a300506032b6570032100';

/** An Ed25519 public key as Greenroom shows it. */
export const PUBLIC_KEY = /^[0-9a-f]{64}$/;

/** Signs with the installation's key, which follows from its master key and from its last rotation. */
export class Signer {
  readonly publicKey: string;
  private readonly privateKey: KeyObject;

  constructor(
    secrets: Pick<Secrets, 'keyFor'>,
    readonly keyVersion = 0,
  ) {
    const purpose = keyVersion ? `export signing ${keyVersion}` : 'export signing';
    const key = Buffer.concat([Buffer.from(PKCS8_PREFIX, 'hex'), secrets.keyFor(purpose)]);
    this.privateKey = createPrivateKey({ key, format: 'der', type: 'pkcs8' });
    const spki = createPublicKey(this.privateKey).export({ format: 'der', type: 'spki' });
    this.publicKey = spki.toString('hex').slice(SPKI_PREFIX.length);
  }

  sign(text: string): string {
    return sign(null, Buffer.from(text), this.privateKey).toString('hex');
  }
}

export function isSignedBy(publicKey: string, text: string, signature: string): boolean {
  const key = Buffer.from(SPKI_PREFIX + publicKey, 'hex');
  return verify(null, Buffer.from(text), { key, format: 'der', type: 'spki' }, Buffer.from(signature, 'hex'));
}
