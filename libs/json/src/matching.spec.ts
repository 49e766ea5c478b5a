import { expect, test } from '@jest/globals';
import * as fc from 'fast-check';
import type { Json, JsonObject } from './json.ts';
import { fieldsInWords } from './in-words.ts';
import { hasFields, matches, sameJson, type Reading } from './matching.ts';

const NARROW: Reading = { test: (pattern, text) => new RegExp(pattern).test(text) };
const BROAD: Reading = { ...NARROW, broadly: true };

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
])('%s', (_, actual, expected, isMatch) => {
  expect(hasFields(actual, expected, NARROW)).toBe(isMatch);
});

test('a value equals its copy through JSON', async () => {
  const copied = (value: unknown) => sameJson(value as Json, JSON.parse(JSON.stringify(value)));
  await fc.assert(fc.property(fc.jsonValue(), copied), { seed: 1 });
});

const [BOTH, BROADLY, NEITHER] = ['both readings', 'the broad reading', 'neither reading'];

test.each<[Json, Json | undefined, string]>([
  [{ $gt: 100 }, 101, BOTH],
  [{ $gt: 100 }, 100, NEITHER],
  [{ $gt: 100 }, [1, 101], BOTH],
  [{ $gt: 100 }, '101', BROADLY],
  [{ $gt: 100 }, '$1,500.00', BROADLY],
  [{ $gt: 100 }, '99 EUR', NEITHER],
  [{ $gt: 100 }, '12345678901234567890', BOTH],
  [{ $gte: 1, $lt: 5 }, 1, BOTH],
  [{ $gte: 1, $lt: 5 }, 5, NEITHER],
  [{ $lte: '2026-03-01' }, '2026-02-28', BOTH],
  [{ $lt: 1 }, null, NEITHER],
  [{ $lt: 1 }, '', NEITHER],
  [{ $in: ['a', 1] }, 1, BOTH],
  [{ $in: ['a', 1] }, 'A', BROADLY],
  [{ $in: [null] }, undefined, BOTH],
  [{ $exists: true }, null, BOTH],
  [{ $exists: true }, undefined, NEITHER],
  [{ $exists: false }, null, BROADLY],
  [{ $regex: '^1' }, '12', BOTH],
  [{ $regex: '^1' }, 12, BROADLY],
  [{ $not: { $gt: 1 } }, undefined, BOTH],
  [{ $not: { $gt: 1 } }, 2, NEITHER],
  [{ $not: { $lte: 100 } }, '50', BOTH],
  [{ $eq: { $gt: 1 } }, { $gt: 1 }, BOTH],
  [{ $eq: { $gt: 1 } }, 2, NEITHER],
  [{ $eq: 'a' }, 'A', NEITHER],
  [{ $eq: ['a', 'b'] }, ['b', 'a'], NEITHER],
  [{ $like: 'new york' }, ' New  York', BOTH],
  [{ $like: 'york' }, 'New York', NEITHER],
  [{ $anyOrder: [{ $gt: 0 }, 1] }, [1, 2], BOTH],
  [{ $anyOrder: [1, 1] }, [1, 2], NEITHER],
  [{ $anyOrder: [1] }, [1, 2], NEITHER],
  [{ $contains: { a: 1 } }, { a: 1, b: 2 }, BOTH],
  [{ $contains: { $gt: 1 } }, [1, 2], BOTH],
  [{ $contains: 'is' }, 'Lisbon', BOTH],
  [{ $contains: 'lis' }, 'Lisbon', BROADLY],
  [{ $contains: 'is' }, ['Lisbon'], NEITHER],
  [{ $json: { card: 'c1' } }, '{"card": "c1"}', BOTH],
  [{ $json: { card: 'c1' } }, { card: 'c1' }, BROADLY],
  [{ $json: 'c1' }, 'c2', NEITHER],
  [{ to: { $exists: false }, id: 1 }, { id: 1 }, BOTH],
  [{ $ref: 'a' }, { $ref: 'a' }, BOTH],
  ['1042', 1042, BROADLY],
  [100, '100.00', BROADLY],
  ['007', '7', NEITHER],
  [true, 'True', BROADLY],
  [false, 0, NEITHER],
  [0, '', NEITHER],
  ['cash', ' Cash ', BROADLY],
  ['cash', ['card', 'cash'], BROADLY],
  ['cash', 'cashback', NEITHER],
  [{ city: 'Oslo' }, { city: 'Oslo', zip: 1 }, BROADLY],
  [{ city: 'Oslo' }, '{"city":"Oslo"}', BROADLY],
  [{ orderId: 7 }, { order_id: 7 }, BROADLY],
  [['a', 'b'], ['c', 'b', 'a'], BROADLY],
  [['a', 'a'], ['a', 'b'], NEITHER],
  [[], ['a'], NEITHER],
  [{}, { a: 1 }, NEITHER],
  [null, undefined, BROADLY],
])('%j matches %j in %s', (expected, actual, readings) => {
  const found = [NARROW, BROAD].map((reading) => matches(actual, expected, reading));
  expect(found).toEqual([readings === BOTH, readings !== NEITHER]);
});

test('the broad reading catches all that the narrow one does', async () => {
  const scalar = fc.constantFrom<Json>(1, 2, '1', 'a', 'A', '[1]', '{"a":1}', '', true, null);
  const keys = fc.constantFrom(
    'a',
    'A',
    '$gt',
    '$lte',
    '$in',
    '$not',
    '$eq',
    '$contains',
    '$anyOrder',
    '$json',
    '$exists',
    '$like',
  );
  const { value } = fc.letrec<{ value: Json }>((tie) => ({
    value: fc.oneof(
      { maxDepth: 2 },
      scalar,
      fc.array(tie('value'), { maxLength: 2 }),
      fc.dictionary(keys, tie('value'), { maxKeys: 1 }),
    ),
  }));
  const isCaught = (actual: Json, expected: Json) =>
    !matches(actual, expected, NARROW) || matches(actual, expected, BROAD);
  await fc.assert(fc.property(value, value, isCaught), { seed: 1, numRuns: 20_000 });
});

test('a list in any order matches its own shuffle, and not with an item changed', () =>
  fc.assert(
    fc.property(fc.array(fc.nat(3), { minLength: 1 }), (items) => {
      const expected = { $anyOrder: items.toSorted((a, b) => a - b) };
      return matches(items, expected, NARROW) && !matches(items.with(0, items[0]! + 1), expected, NARROW);
    }),
    { seed: 1 },
  ));

test('matchers are put into words', () => {
  const fields: JsonObject = {
    a: { $gt: 1, $lte: 5 },
    b: { $not: { $in: ['x'] } },
    c: { $exists: false },
    d: { $eq: { $gt: 1 } },
  };
  expect(fieldsInWords(fields)).toBe('a (over 1 and at most 5), b not one of ("x"), c absent, d exactly ($gt 1)');
});
