import { expect, test } from '@jest/globals';
import * as fc from 'fast-check';
import { indexText, passagesOf } from './search.ts';

test('finds the passage under its heading, despite a plural or a slip, and nothing for a stranger', async () => {
  const search = await indexText(
    'Returns\r\n\r\nSend it back within 30 days.\r\n\r\nShipping\r\n\r\nParcels take two days.',
  );
  expect(search('return')[0]).toMatch(/^Returns\s+Send it back/);
  expect(search('shiping')[0]).toMatch(/Parcels/);
  expect(search('weather')).toEqual([]);
});

test('passages are short and lose no text', async () => {
  const text = fc.array(fc.constantFrom('word', ' ', '.', '\n', '\n\n', 'x'.repeat(900)), { size: 'medium' });
  const property = fc.property(text, (pieces) => {
    const passages = passagesOf(pieces.join(''));
    expect(passages.join('').replace(/\s/g, '')).toBe(pieces.join('').replace(/\s/g, ''));
    expect(passages.filter(({ length }) => length > 800)).toEqual([]);
  });
  await fc.assert(property, { seed: 1 });
});
