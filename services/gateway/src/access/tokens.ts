import { Injectable } from '@nestjs/common';
import { Refusal } from '@greenroom/errors';
import { Secrets } from '@greenroom/secrets';
import type { Principal } from './principal.ts';

const ALGORITHM = 'HS256';

export type Grant = Omit<Principal, 'expiresAt'>;

/** Signed tokens that stand for a principal until they expire. Any gateway of the installation can check them. */
@Injectable()
export class Tokens {
  private readonly key: Uint8Array;

  constructor(secrets: Secrets) {
    this.key = secrets.keyFor('tokens');
  }

  async sign(grant: Grant, seconds: number): Promise<{ token: string; expiresAt: string }> {
    const { SignJWT } = await import('jose');
    const expiry = Math.ceil(Date.now() / 1000) + seconds;
    const token = new SignJWT({ grant }).setProtectedHeader({ alg: ALGORITHM }).setExpirationTime(expiry);
    return { token: await token.sign(this.key), expiresAt: timeOf(expiry) };
  }

  /** Gives nothing for text that is not a token of this installation. */
  async verify(token: string): Promise<Principal | undefined> {
    const { jwtVerify, errors } = await import('jose');
    try {
      const { payload } = await jwtVerify<{ grant: Grant; exp: number }>(token, this.key, { algorithms: [ALGORITHM] });
      return { ...payload.grant, expiresAt: timeOf(payload.exp) };
    } catch (error) {
      if (error instanceof errors.JWTExpired) throw new Refusal('token_expired', 'The token has expired.');
      if (error instanceof errors.JOSEError) return undefined;
      throw error;
    }
  }
}

const timeOf = (seconds: number) => new Date(seconds * 1000).toISOString();
