import { expect, it } from '@jest/globals';
import { useScratch } from '../scratch.fixture.ts';
import { sentFiles } from './files.ts';
import { importSuite, importTools } from './import-file.ts';

const write = useScratch();
const sent = (files: Record<string, unknown>) =>
  sentFiles(Object.entries(files).map(([name, value]) => ({ name, text: JSON.stringify(value) })));
const suiteIn = (files: Record<string, unknown>) => importSuite(Object.keys(files).slice(0, 1), {}, sent(files));

const TESTS = [{ vars: { message: 'Hi' }, assert: [{ type: 'contains', value: 'Hello' }] }];
const SUITE = { name: 'S', agent: { name: '${PATH}', type: 'hosted', model: 'm' }, scenarios: [] };

it('follows a reference among the files that were sent', async () => {
  for (const tests of ['file://data/tests.json', 'file://t*.json']) {
    const { suite } = await suiteIn({ 'config.json': { tests }, 'tests.json': TESTS });
    expect(suite.scenarios).toEqual([{ name: 'Test 1', script: ['Hi'], criteria: [{ says: 'Hello' }] }]);
  }
});

it('follows none to the disk', async () => {
  const onDisk = write('tests.json', JSON.stringify(TESTS));
  await expect(suiteIn({ 'config.json': { tests: `file://${onDisk}` } })).rejects.toThrow('was not sent');
  await expect(suiteIn({ 'config.json': { tests: onDisk.replace('tests.', '*.') } })).rejects.toThrow('No file');
  await expect(suiteIn({ 's.json': { ...SUITE, world: { stateFile: onDisk } } })).rejects.toThrow('reads no files');
  await expect(suiteIn({ 's.json': { ...SUITE, include: [onDisk] } })).rejects.toThrow('include');
  const api = sent({ 'api.json': { openapi: '3.1.0', paths: { '/': { $ref: onDisk } } } });
  await expect(importTools(['api.json'], api)).rejects.toThrow('was not sent');
});

it("fills in none of the server's variables", async () => {
  const { suite, notes } = await suiteIn({ 's.json': SUITE });
  expect([suite.agent.name, notes]).toEqual(['${PATH}', [expect.stringContaining('kept as text')]]);
});
