import { expect, it } from '@jest/globals';
import { readSuiteFile } from './read-suite-file.ts';
import { useScratch } from './scratch.fixture.ts';

const write = useScratch();

const SUITE = `{"name": "Shop",
  "agent": {"name": "shop", "type": "openai-chat", "baseUrl": "http://127.0.0.1/v1", "model": "m",
    "tools": [{"name": "find", "parameters": {"properties": {"id": {"maximum": 9223372036854775807}}}}]},
  "scenarios": [{"name": "A", "script": ["Hi"],
    "context": {"ids": [9007199254740993, -9007199254740993, 9007199254740991], "ratio": 0.30000000000000004}}]}`;

it.each([
  ['suite.json', SUITE],
  ['suite.yaml', `# Not JSON\n${SUITE}`],
])("keeps every digit of a long integer in %s, and a schema's bound as a number", async (name, text) => {
  const { agent, scenarios } = (await readSuiteFile(write(name, text), {})).suite;
  expect(scenarios[0]!.context).toEqual({
    ids: ['9007199254740993', '-9007199254740993', 9007199254740991],
    ratio: 0.30000000000000004,
  });
  expect(agent.tools![0]!.parameters).toEqual({ properties: { id: { maximum: 2 ** 63 } } });
});
