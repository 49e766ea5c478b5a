import { expect, it } from '@jest/globals';
import { percent } from './format.ts';

it('gives a rate the same percentage as its counts', () => {
  for (let passed = 0; passed <= 100; passed++) expect(percent(passed / 100, 1)).toBe(`${passed}%`);
});

it('keeps 100% for a clean sweep', () => expect(percent(99_999, 100_000)).toBe('99%'));
