import { expect, test } from '@jest/globals';
import * as fc from 'fast-check';
import { differenceInWords, stateMismatches } from './difference.ts';
import type { Json, JsonObject } from './json.ts';
import { changesBetween, plainJson, withChanges, withPatch } from './state.ts';

const key = fc.constantFrom('a', 'b', '7', 'length', '__proto__', 'constructor');
const { value } = fc.letrec<{ value: Json }>((tie) => ({
  value: fc.oneof(
    { maxDepth: 3 },
    fc.constantFrom(null, 0, 1, '1', true),
    fc.array(tie('value'), { maxLength: 4 }),
    fc.array(fc.tuple(key, tie('value')), { maxLength: 3 }).map(Object.fromEntries),
  ),
}));
const wide = Object.fromEntries(Array.from({ length: 150 }, (_, index) => [`k${index}`, index]));
const state = fc
  .tuple(fc.array(fc.tuple(key, value), { maxLength: 4 }), fc.boolean())
  .map(([fields, isWide]): JsonObject => ({ ...(isWide && wide), ...Object.fromEntries(fields) }));

const canonical = (json: Json): string =>
  JSON.stringify(json, (_, one: Json) =>
    typeof one === 'object' && one && !Array.isArray(one)
      ? ['object', Object.entries(one).sort(([a], [b]) => (a < b ? -1 : 1))]
      : one,
  );

test('recorded changes lead from each state to the next, and leave the earlier one as it was', async () => {
  const property = fc.property(state, fc.array(state, { maxLength: 4 }), (first, later) => {
    let folded = first;
    for (const next of later) {
      const [before, text] = [folded, canonical(folded)];
      folded = withChanges(before, JSON.parse(JSON.stringify(changesBetween(before, next))) as []);
      expect(canonical(folded)).toBe(canonical(next));
      expect(canonical(before)).toBe(text);
      expect(changesBetween(folded, next)).toEqual([]);
    }
    expect(canonical(withChanges(first, changesBetween(first, folded)))).toBe(canonical(folded));
  });
  await fc.assert(property, { seed: 1, numRuns: 500 });
});

test('an item that leaves or joins a list is one change', () => {
  const [a, b, c] = [{ id: 'a' }, { id: 'b' }, { id: 'c' }];
  expect(changesBetween({ list: [a, b, c] }, plainJson({ list: [b, c] }))).toEqual([{ path: ['list', 0], before: a }]);
  expect(changesBetween({ list: [a, c] }, plainJson({ list: [a, b, c] }))).toEqual([{ path: ['list', 1], after: b }]);
});

test.each<[JsonObject, JsonObject, JsonObject]>([
  [{ a: { b: 'c', d: 1 } }, { a: { b: 'd', d: null } }, { a: { b: 'd' } }],
  [{ a: [{ b: 'c' }] }, { a: [1] }, { a: [1] }],
  [{ e: null }, { a: 1 }, { e: null, a: 1 }],
  [{ a: 'text' }, { a: { b: { c: null } } }, { a: { b: {} } }],
])('merges %j with %j', (target, patch, merged) => {
  expect(withPatch(target, patch)).toEqual(merged);
});

test.each<[JsonObject, string[]]>([
  [{ order: { id: 7, items: [{ sku: 'A' }] } }, []],
  [{ order: { id: { $gt: 5 }, note: { $exists: false } } }, []],
  [{ order: { items: { $contains: { sku: 'A' } } } }, []],
  [{ order: { items: { $anyOrder: [{ count: { $gt: 1 } }] } } }, []],
  [{ order: { items: { $not: { $contains: { sku: 'A' } } } } }, [expect.stringMatching(/^order.items is/) as never]],
  [{ order: { items: { $contains: { $eq: { sku: 'A' } } } } }, [expect.stringMatching(/^order.items is/) as never]],
  [{ order: { items: { $contains: {} } } }, [expect.stringMatching(/^order.items is/) as never]],
  [{ order: { id: '7' } }, ['order.id is 7 (a number), but should be "7" (text)']],
  [{ order: { items: [{ count: 3 }] } }, ['order.items[0].count is 2 (a number), but should be 3 (a number)']],
  [{ oder: { note: { $exists: false } } }, [expect.stringMatching(/^oder is absent/) as never]],
  [{ order: { items: [] } }, [expect.stringMatching(/\(a list of 1\), but should be \[\]/) as never]],
  [{ order: {} }, [expect.stringMatching(/but should be \{\}/) as never]],
])('holds a state against %j', (expected, reasons) => {
  const actual = { order: { id: 7, items: [{ sku: 'A', count: 2 }] } };
  const found = Array.from(
    stateMismatches(actual, expected, () => false),
    (one) => differenceInWords(one, 'it'),
  );
  expect(found).toEqual(reasons);
});
