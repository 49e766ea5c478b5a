// `fieldsOf` reads class-validator's metadata itself, for speed. This holds it to class-validator's own reading.
import { expect, it } from '@jest/globals';
import { validateSync } from 'class-validator';
import * as fc from 'fast-check';
import { Anything, Decimal, Duration, Flag, Id, Mapping, Name, OneOf, Satisfies, Text, Url, Whole } from './fields.ts';
import { fieldsOf } from './shape.ts';

class Inherited {
  @Text({ maxLength: 5, pattern: /^a/ })
  text!: unknown;

  @Whole({ min: 1, max: 10 })
  whole!: unknown;
}

class Everything extends Inherited {
  @Name()
  name!: unknown;

  @Id()
  id!: unknown;

  @Url()
  url!: unknown;

  @Duration({})
  duration!: unknown;

  @Decimal({ min: 0, max: 2 })
  decimal!: unknown;

  @Flag()
  flag!: unknown;

  @OneOf(['red', 'green'])
  colour!: unknown;

  @Mapping()
  mapping!: unknown;

  @Satisfies((value) => value !== 'red', 'Anything but red.')
  @Anything()
  anything!: unknown;
}

const NAMES = ['anything', 'colour', 'decimal', 'duration', 'flag', 'id', 'mapping', 'name', 'text', 'url', 'whole'];

const nearMisses = fc.oneof(
  fc.constantFrom('', ' ', '.', 'a', 'abcdef', 'red', 'gren', '5', '5s', 'https://a.example', 'https://a:b@a.example'),
  fc.constantFrom(0, 1, 1.5, 2.5, 10, 11),
);

it('finds every field, inherited ones too', () => {
  expect([...fieldsOf(Everything).keys()].sort()).toEqual(NAMES);
});

it.each(NAMES)('gives the verdict and a message of validateSync for %s', async (name) => {
  const verdicts = new Set<boolean>();
  const agrees = (value: unknown) => {
    const errors = validateSync(Object.assign(new Everything(), { [name]: value }), { skipUndefinedProperties: true });
    const theirs = errors.flatMap(({ constraints = {} }) => Object.values(constraints));
    const ours = fieldsOf(Everything)
      .get(name)!
      .rules.map((rule) => rule(value))
      .find(Boolean);
    verdicts.add(ours === undefined);
    if (ours === undefined) expect(theirs).toEqual([]);
    else expect(theirs).toContain(ours);
  };
  await fc.assert(fc.property(fc.oneof(nearMisses, fc.jsonValue({ maxDepth: 2 })), agrees), { seed: 1, numRuns: 300 });
  expect(verdicts.size).toBe(2);
});
