import { expect, it } from '@jest/globals';
import * as fc from 'fast-check';
import type { Criterion } from '@greenroom/definitions';
import type { Json, JsonObject } from '@greenroom/json';
import { Schemas } from './schemas.ts';
import { prohibitionProblems, unmatchableInputs } from './unmatchable-inputs.ts';

const NUMBER = { type: 'number' };
const $defs = { money: NUMBER, loop: { anyOf: [{ $ref: '#/$defs/loop' }, { $ref: '#/$defs/loop' }] } };
const closed = (properties: JsonObject) => ({ type: 'object', properties, additionalProperties: false });

const problemsOf = (schema: Json, a: Json, required: string[] = []) =>
  unmatchableInputs({ a }, { name: 'tool', parameters: { properties: { a: schema }, required, $defs } });

it.each<[Json, Json, string]>([
  [NUMBER, { gt: 100 }, 'Did you mean `$gt`?'],
  [{ $ref: '#/$defs/money' }, { gt: 100 }, 'Did you mean `$gt`?'],
  [{ anyOf: [NUMBER, { type: 'null' }] }, { gt: 100 }, 'Did you mean `$gt`?'],
  [{ oneOf: [NUMBER, { type: 'boolean' }] }, '> 100', 'takes a number'],
  [{ allOf: [{ description: 'Sum' }, NUMBER] }, 'lots', 'takes a number'],
  [{ type: ['integer', 'null'] }, 1.5, 'a whole number or null'],
  [{ type: 'array', items: NUMBER }, [1, { gt: 1 }], 'Did you mean `$gt`?'],
  [{ type: 'array', items: closed({ sum: NUMBER }) }, { $contains: { summ: 1 } }, 'Did you mean `sum`?'],
  [{ enum: ['cash', 'card'] }, 'cahs', 'Did you mean `"cash"`?'],
  [{ const: 'cash' }, { $in: ['card'] }, 'no such value'],
  [{ properties: { sum: NUMBER } }, { sum: { gt: 1 } }, 'Did you mean `$gt`?'],
  [closed({ sum: NUMBER }), { currency: 'EUR' }, 'no input `currency`. Choose from `sum`'],
  [closed({ sum: NUMBER }), { $gt: 1 }, 'a group of fields'],
  [{ type: 'object', additionalProperties: NUMBER }, { any: 'text' }, 'takes a number'],
  [{ ...NUMBER, maximum: 100 }, { $gt: 100 }, 'no number in this range'],
  [NUMBER, { $gt: 5, $lt: 1 }, 'no number in this range'],
  [NUMBER, { $gt: 'lots' }, 'takes a number'],
  [{ type: 'boolean' }, 'yes', '`true` or `false`'],
  [{ type: 'string' }, { card: 'c1' }, 'write `$json`'],
  [false, 1, 'takes nothing'],
])('refuses, for %j, to forbid %j', (schema, value, message) => {
  expect(problemsOf(schema, value)).toMatchObject([{ message: expect.stringContaining(message) }]);
});

it.each<[Json, Json]>([
  [NUMBER, { $gt: 100 }],
  [NUMBER, '100'],
  [NUMBER, { $exists: false }],
  [{ ...NUMBER, maximum: 100 }, { $gte: 100 }],
  [{ type: 'string' }, 1042],
  [{ type: 'string' }, { $json: { card: 'c1' } }],
  [{ enum: ['cash'] }, { $regex: 'x' }],
  [{ anyOf: [NUMBER, closed({ gt: NUMBER })] }, { gt: 100 }],
  [{ allOf: [{ properties: { item: {} } }, { properties: { items: {} } }] }, { items: 1 }],
  [{ type: 'object' }, { gt: 100 }],
  [{ type: 'array', items: NUMBER }, { $gt: 100 }],
  [{ $ref: '#/$defs/loop' }, 1],
  [{ $ref: 'https://shop.example/money.json' }, 1],
])('lets %j forbid %j', (schema, value) => expect(problemsOf(schema, value)).toEqual([]));

it('refuses to forbid the absence of an input that every call has', () => {
  expect(problemsOf(NUMBER, { $exists: false }, ['a'])).toMatchObject([{ path: ['with', 'a'] }]);
});

it('never refuses a value that the schema allows', () => {
  const scalar = fc.constantFrom<Json>(1, 1.5, 'x', '1', true, null);
  const type = fc.constantFrom('string', 'number', 'integer', 'boolean', 'null', 'object', 'array');
  const { value, schema } = fc.letrec<{ value: Json; schema: JsonObject }>((tie) => ({
    value: fc.oneof({ maxDepth: 2 }, scalar, fc.array(tie('value'), { maxLength: 2 }), fc.record({ b: tie('value') })),
    schema: fc.oneof(
      { maxDepth: 3 },
      fc.record({ type: fc.uniqueArray(type, { minLength: 1 }) }),
      fc.record({ enum: fc.uniqueArray(scalar, { minLength: 1 }) }),
      fc.record({ type: fc.constant('array'), items: tie('schema') }),
      tie('schema').map((b) => closed({ b })),
      fc.dictionary(
        fc.constantFrom('anyOf', 'oneOf', 'allOf'),
        fc.array(tie('schema'), { minLength: 1, maxLength: 2 }),
      ),
    ),
  }));
  const schemas = new Schemas();
  return fc.assert(
    fc.property(schema, fc.array(value, { minLength: 20, maxLength: 20 }), (one, values) => {
      const allowed = values.filter((given) => !schemas.misfit(one, given));
      const forms = allowed.flatMap((given): Json[] => [given, { $eq: given }, { $in: [given] }]);
      expect(forms.flatMap((given) => problemsOf(one, given, ['a']))).toEqual([]);
    }),
    { seed: 1, numRuns: 200 },
  );
});

it.each<[Criterion, JsonObject | undefined, string[]]>([
  [{ with: { a: { gt: 100 } } }, undefined, ['with.a.gt']],
  [{ with: { a: [{ b: { gte: 1, lt: 5 } }] } }, { properties: { a: {} } }, ['with.a.0.b.gte']],
  [{ returns: { a: { in: [1] } } }, undefined, ['returns.a.in']],
  [{ with: { a: { $eq: { gt: 100 } } } }, undefined, []],
  [{ with: { a: { gt: 100, unit: 'kg' }, like: 'x' } }, undefined, []],
  [{ with: { a: { gt: 100 } } }, { properties: { a: closed({ gt: NUMBER }) } }, []],
])('finds a matcher without its `$` in %j, given the schema %j', (values, parameters, paths) => {
  const problems = prohibitionProblems({ neverCalled: 'tool', ...values }, { name: 'tool', parameters });
  expect(problems.map(({ path }) => path.join('.'))).toEqual(paths);
});
