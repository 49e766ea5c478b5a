import { beforeAll, expect, test } from '@jest/globals';
import * as fc from 'fast-check';
import { jsonpath } from 'json-p3';
import { valuesAt, type Json } from '@greenroom/json';
import { PathFinder, preparePaths } from './path-finder.ts';
import { leadingKeysOf } from './syntax.ts';

const find = (root: Json, path: string, isEvent?: boolean) =>
  new PathFinder().find(root, path, isEvent).map(({ value }) => value);

const key = fc.constantFrom('a', 'b', 'c');
const { data } = fc.letrec<{ data: Json }>((tie) => ({
  data: fc.oneof(
    { maxDepth: 4 },
    fc.constantFrom(1, 'ab', 'a\r', null),
    fc.array(tie('data'), { maxLength: 3 }),
    fc.dictionary(key, tie('data')),
  ),
}));
const pathOf = (...segments: string[]) =>
  fc.array(fc.constantFrom(...segments), { minLength: 1, maxLength: 3 }).map((parts) => `$${parts.join('')}`);

beforeAll(() => preparePaths(['a[?match(@, "b")]']));

test('a plain path finds what it always has', () =>
  fc.assert(
    fc.property(data, pathOf('.a', '.b', '.0', '[1]', '[*]', '.*'), (root, path) => {
      expect(find(root, path)).toEqual(valuesAt(root, path));
    }),
    { seed: 1, numRuns: 300 },
  ));

test('counting the work, and RE2, change no result of a query', () =>
  fc.assert(
    fc.property(
      data,
      pathOf(
        '..a',
        "['b']",
        '[-1]',
        '[0:2]',
        '[?@.a]',
        '[?@.a == @.b]',
        '[?length(@) > 1]',
        "[?match(@, 'a.')]",
        "[?search(@, '[b.]')]",
      ),
      (root, path) => {
        const expected = jsonpath.query(path.replace(/(match|search)\(@/g, "@ >= '' && $&"), root).values();
        expect(find(root, path)).toEqual(expected);
        expect(find(root, path.slice(1))).toEqual(expected);
      },
    ),
    { seed: 1, numRuns: 300 },
  ));

test('a filter at the start tests an event itself, and the fields of a body', () => {
  const event = { type: 'text', value: 'Hi', inner: { type: 'text', value: 'Inner' } };
  expect(find(event, "[?@.type == 'text'].value", true)).toEqual(['Hi']);
  expect(find(event, "[?@.type == 'text'].value")).toEqual(['Inner']);
});

test('a regex that would backtrack for ever is decided, and a bad one is an error', () => {
  expect(find([`${'a'.repeat(5000)}!`], "[?match(@, '(a+)+')]")).toEqual([]);
  expect(() => find(['a'], "[?match(@, '(a')]")).toThrow('has a bad regex');
});

const nested = (depth: number): Json => (depth ? [nested(depth - 1), 1] : 1);

test.each<[string, Json]>([
  ['$..*..*..*..*..*..*', nested(60)],
  ['$..[?$..[?$..[?$..x]]]', nested(60)],
  [`$${'[0,0,0,0]'.repeat(30)}`, nested(60)],
  ['$.items[?$.a == $.b]', { a: 'a'.repeat(1e6), b: 'a'.repeat(1e6), items: Array.from({ length: 1e5 }, () => 1) }],
  ["$[?search(@, '(a{100}){10}b')]", ['a'.repeat(1e6)]],
])('%s is stopped', (path, root) => expect(() => find(root, path)).toThrow('takes too long'));

test('a long list can be filtered', () => {
  const items = Array.from({ length: 50_000 }, () => ({ type: 'a', text: 'b' }));
  expect(find({ items }, "items[?@.type == 'a'].text")).toHaveLength(items.length);
});

test.each([
  ['a.b[*].c', ['a', 'b']],
  ["$['a'].b[?@.c].d", ['a', 'b']],
  ['a..b', ['a']],
  ['[?@.a].b', []],
])('the leading keys of %s', (path, keys) => expect(leadingKeysOf(path)).toEqual(keys));
