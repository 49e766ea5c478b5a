import { describe, expect, it } from '@jest/globals';
import * as fc from 'fast-check';
import { parseJson } from './json-body.ts';
import { MAX_NESTING, MAX_VALUES } from './limits.ts';

const parse = (text: string) => parseJson(Buffer.from(text));
const nested = (depth: number, inside: string) => '['.repeat(depth) + inside + ']'.repeat(depth);

describe('parseJson', () => {
  it('reads any JSON as JSON.parse does', async () => {
    const property = fc.property(fc.json({ maxDepth: 8 }), (text) => expect(parse(text)).toEqual(JSON.parse(text)));
    await fc.assert(property, { seed: 1 });
  });

  it('counts the nesting exactly, whatever the strings hold', async () => {
    const tricky = fc.string({ unit: fc.constantFrom('[', ']', '{', '}', '"', '\\', 'é') });
    const property = fc.property(tricky, (text) => {
      const around = (depth: number) => `[${JSON.stringify(text)},${nested(depth - 1, JSON.stringify(text))}]`;
      expect(() => parse(around(MAX_NESTING))).not.toThrow();
      expect(() => parse(around(MAX_NESTING + 1))).toThrow('levels deep');
    });
    await fc.assert(property, { seed: 1 });
  });

  it('refuses too many values', () => {
    expect(() => parse(`[${'0,'.repeat(MAX_VALUES)}0]`)).toThrow(`more than ${MAX_VALUES} values`);
  });

  it('keeps __proto__ a plain key, skips a byte-order mark and takes an empty body as none', () => {
    expect(Object.keys(parse('\uFEFF{"__proto__":{"a":1}}') as object)).toEqual(['__proto__']);
    expect(parse('')).toBeUndefined();
  });
});
