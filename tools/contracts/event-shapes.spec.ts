import { writeFileSync } from 'node:fs';
import { afterAll, expect, it } from '@jest/globals';
import { removeFolder, tempFolder } from '@greenroom/testing';
import { breakingChanges, shapesIn } from './event-shapes.ts';

const folder = tempFolder();
afterAll(() => removeFolder(folder));

function shapesOf(call: string, version = 1) {
  writeFileSync(`${folder}/events.ts`, `export type EventData = { Called: { calls: { ${call} }[] } };`);
  return shapesIn(`${folder}/events.ts`, { strict: true, lib: ['lib.es5.d.ts'], types: [] }, () => version);
}

const CALL = "name: string; error?: string; origin: 'saved' | 'native'";
const released = shapesOf(CALL);

it.each<[string, string, string, string[]]>([
  ['a new optional field', 'name', 'late?: { ms: number }; name', []],
  ['a new word', "'saved'", "'saved' | 'world'", []],
  ['a field that becomes optional', 'name', 'name?', []],
  ['a renamed optional field', 'error', 'failure', ['Called.calls[].error is gone.']],
  ['another type', 'name: string', 'name: number', ['Called.calls[].name no longer allows string.']],
  ['a lost word', " | 'native'", '', ['Called.calls[].origin no longer allows "native".']],
  ['a field that becomes required', 'error?', 'error', ['Called.calls[].error no longer allows absence.']],
  ['a new required field', 'name', 'id: string; name', ['Called.calls[].id is required, and older events lack it.']],
])('judges %s inside a body', (_, from, to, expected) => {
  expect(breakingChanges(released, shapesOf(CALL.replace(from, to)))).toEqual(expected);
});

it('allows any change to an event whose version was raised, and no lowering of it', () => {
  expect(breakingChanges(released, shapesOf('id: number', 2))).toEqual([]);
  expect(breakingChanges(shapesOf(CALL, 2), released)).toEqual(['Called no longer allows v2.']);
});

it('reads a type that holds itself', () => {
  const nested = shapesOf(`${CALL}; inner?: EventData['Called']`);
  expect([breakingChanges(released, nested), nested['Called.calls[].inner']]).toEqual([[], ['?', 'object']]);
});
