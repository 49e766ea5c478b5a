import { readFileSync } from 'node:fs';
import { expect, it } from '@jest/globals';
import { hinted, key, PROBLEM_CODES } from './problem.ts';
import { Refusal, REFUSAL_CODES } from './refusal.ts';

const page = readFileSync(new URL('../../../docs/api.md', import.meta.url), 'utf8');

function codesInTable(heading: string): string[] {
  const table = page.slice(page.indexOf(heading)).split('\n\n')[0]!;
  return [...table.matchAll(/^\|(?: \d+ \|)? `(\w+)` \|/gm)].map(([, code]) => code!).sort();
}

it('documents every code, and no other', () => {
  expect(codesInTable('| Status | `code` |')).toEqual([...REFUSAL_CODES, 'internal'].sort());
  expect(codesInTable("| A problem's `code` |")).toEqual(PROBLEM_CODES.toSorted());
});

it('keeps the kind of a refusal that has a narrower code', () => {
  expect(new Refusal('stale_revision', '')).toMatchObject({ code: 'stale_revision', kind: 'conflict' });
  expect(new Refusal('conflict', '')).toMatchObject({ code: 'conflict', kind: 'conflict' });
});

it("leaves only the hints out of a form's message, and not a user's text that looks like one", () => {
  expect(hinted`Give \`${'a (`b`)'}\` a goal${key('objective')}.`).toEqual({
    message: 'Give `a (`b`)` a goal (`objective`).',
    formMessage: 'Give `a (`b`)` a goal.',
  });
});
