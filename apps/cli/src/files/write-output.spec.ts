import { readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { afterAll, expect, it } from '@jest/globals';
import { removeFolder, tempFolder } from '@greenroom/testing';
import { writeOutput } from './write-output.ts';

const folder = tempFolder();
const file = join(folder, 'report.json');
afterAll(() => removeFolder(folder));

async function* cutOff() {
  yield Buffer.from('Half a report');
  throw new Error('The connection broke.');
}

it.each([
  ['a download breaks off', () => writeOutput(file, ReadableStream.from(cutOff())), 'The connection broke.'],
  ['a new file has appeared meanwhile', () => writeOutput(file, 'New', { replace: false }), 'EEXIST'],
])('keeps the earlier file, and leaves no other, when %s', async (_, write, message) => {
  writeFileSync(file, 'The last report');
  await expect(write()).rejects.toThrow(message);
  expect(readFileSync(file, 'utf8')).toBe('The last report');
  expect(readdirSync(folder)).toEqual(['report.json']);
});
