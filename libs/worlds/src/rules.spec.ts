import { expect, it } from '@jest/globals';
import type { Json } from '@greenroom/json';
import { chooseResponse } from './rules.ts';

it.each<[Json, Json, boolean]>([
  ['1234', '1234', true],
  ['1234', '9999', false],
  ['1234', { $exists: true }, false],
  [{ code: '1234' }, { code: { $gt: '' } }, false],
  [{ $exists: false }, { $exists: false }, true],
])('holds the stored %j against the input %j, which is never a matcher', (stored, given, isMatch) => {
  const rules = [{ whenState: { pin: '{{input.pin}}' }, returns: 'ok' }];
  const values = { input: { pin: given }, state: { pin: stored } };
  expect(chooseResponse('verify', rules, values, new Map(), () => false) !== undefined).toBe(isMatch);
});
