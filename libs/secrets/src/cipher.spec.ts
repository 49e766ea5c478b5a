import { expect, it } from '@jest/globals';
import * as fc from 'fast-check';
import { decrypt, deriveKey, encrypt } from './cipher.ts';

it('gives a value back only under the same master key, purpose and context', async () => {
  const key = deriveKey('master', 'secrets');
  const property = fc.property(fc.string({ unit: 'grapheme' }), (value) => {
    const encrypted = encrypt(key, value, 'acme shop');
    expect(decrypt(key, encrypted, 'acme shop')).toBe(value);
    expect(encrypt(key, value, 'acme shop')).not.toBe(encrypted);
    expect(() => decrypt(key, encrypted, 'other shop')).toThrow();
    expect(() => decrypt(deriveKey('another', 'secrets'), encrypted, 'acme shop')).toThrow();
    expect(() => decrypt(deriveKey('master', 'tokens'), encrypted, 'acme shop')).toThrow();
  });
  await fc.assert(property, { seed: 1, numRuns: 30 });
});
