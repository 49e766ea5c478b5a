import { expect, test } from '@jest/globals';
import * as fc from 'fast-check';
import type { Json, JsonObject } from './json.ts';
import { hasFields, sameJson } from './matching.ts';

test.each<[string, Json | undefined, JsonObject, boolean]>([
  ['other fields are ignored', { a: 1, b: 2 }, { a: 1 }, true],
  ['the order of keys is ignored', { a: { x: 1, y: 2 } }, { a: { y: 2, x: 1 } }, true],
  ['a number is not its text', { a: 1042 }, { a: '1042' }, false],
  ['a nested object is compared whole', { a: { x: 1, y: 2 } }, { a: { x: 1 } }, false],
  ['a list keeps its order', { a: [1, 2] }, { a: [2, 1] }, false],
  ['a list is not an object', { a: [] }, { a: {} }, false],
  ['an absent field is not null', {}, { a: null }, false],
  ['an inherited field is absent', {}, JSON.parse('{"__proto__":{}}'), false],
  ['what is not an object has no fields', undefined, {}, false],
])('%s', (_, actual, expected, matches) => {
  expect(hasFields(actual, expected)).toBe(matches);
});

test('a value equals its copy through JSON', async () => {
  const copied = (value: unknown) => sameJson(value as Json, JSON.parse(JSON.stringify(value)));
  await fc.assert(fc.property(fc.jsonValue(), copied), { seed: 1 });
});
