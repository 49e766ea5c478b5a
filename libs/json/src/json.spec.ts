import { describe, expect, it, jest } from '@jest/globals';
import * as fc from 'fast-check';
import { countValues, JsonTooLarge, MAX_VALUES, parseBounded } from './json.ts';

const valuesIn = (value: unknown): number =>
  typeof value === 'object' && value ? Object.values(value).reduce((sum: number, one) => sum + valuesIn(one), 1) : 1;

describe('bounded parsing', () => {
  it('counts no fewer values than there are, and at most twice as many', async () => {
    const holds = (value: unknown) => {
      const counted = countValues(JSON.stringify(value));
      return counted >= valuesIn(value) && counted <= 2 * valuesIn(value);
    };
    await fc.assert(fc.property(fc.jsonValue(), holds), { seed: 1, numRuns: 500 });
  });

  it('refuses too many values without parsing them', () => {
    const parse = jest.fn();
    expect(() => parseBounded(`["\\\\",${'{},'.repeat(MAX_VALUES)}0]`, parse)).toThrow(JsonTooLarge);
    expect(parse).not.toHaveBeenCalled();
  });

  it('does not count what is inside a text', () => {
    const text = '"{},'.repeat(MAX_VALUES);
    expect(parseBounded(JSON.stringify({ text }))).toEqual({ text });
  });

  it.each([65, 50_000])('refuses %i levels', (depth) => {
    const text = `${'['.repeat(depth)}12345678901234567890${']'.repeat(depth)}`;
    expect(() => parseBounded(text)).toThrow('nests more than 64 levels');
  });
});
