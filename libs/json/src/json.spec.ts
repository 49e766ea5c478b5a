import { describe, expect, it, jest } from '@jest/globals';
import * as fc from 'fast-check';
import { countValues, JsonTooLarge, MAX_VALUES, parseBounded, parsePartial } from './json.ts';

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

describe('JSON that was cut off', () => {
  it('gives all of a text that had arrived, wherever the cut is', () => {
    const whole = String.raw`{"a":[1,{"b":null}],"text":"x\n\u00e9\"}y","c":true}`;
    const texts = Array.from(whole, (_, at) => (parsePartial(whole.slice(0, at + 1)) as { text?: string }).text);
    expect([...new Set(texts)]).toEqual([undefined, '', 'x', 'x\n', 'x\né', 'x\né"', 'x\né"}', 'x\né"}y']);
  });

  it('gives the start of what is too large, and nothing of what is no JSON', () => {
    expect(parsePartial(`{"text":"Hi","bulk":[${'{},'.repeat(MAX_VALUES)}{}]}`)).toHaveProperty('text', 'Hi');
    expect(parsePartial(`{"text":"Hi","deep":${'['.repeat(1000)}`)).toHaveProperty('text', 'Hi');
    expect(['', '<html>'].map(parsePartial)).toEqual([undefined, undefined]);
  });
});
