import { randomBytes } from 'node:crypto';
import { hashOf } from '@greenroom/backend';
import { newId, type AccessRole, type NewEvent } from '@greenroom/contracts';

const KEY = /^gr_(?<tenant>[a-z\d]{1,32})_(?<keyId>[a-z\d]{1,32})_[\w-]{43}$/;

/** The actor that makes the operator's key at the first start. */
export const FIRST_START = 'gateway';

/** A key names its tenant and id, so that checking it takes one look at one stream. Only its hash is kept. */
export function makeKey(tenant: string, name: string, role: AccessRole) {
  const keyId = newId();
  const key = `gr_${tenant}_${keyId}_${randomBytes(32).toString('base64url')}`;
  const created: NewEvent<'KeyCreated'> = { type: 'KeyCreated', data: { keyId, name, role, hash: hashOf(key) } };
  return { key, keyId, created };
}

export const parseKey = (key: string) => KEY.exec(key)?.groups as { tenant: string; keyId: string } | undefined;
