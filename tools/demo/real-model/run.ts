// `npm run test:model [-- FLAGS OF greenroom run]`: plays the example suite with a real model as customer and judge.
import { readFileSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { MODEL_DRIVEN, selecting, startAgent, SUITE } from '../example.ts';
import { CLI, exitCodeOf, start } from '../programs.ts';
import { CACHE, startLocalModel } from './llama-server.ts';

interface Attempt {
  endReason?: string;
  criteria: { id: string; outcome: string; reasoning?: string }[];
  transcript: { role: string; text?: string }[];
}

interface Report {
  conversations: { scenarioId: string; outcome: string; attempts: Attempt[] }[];
}

const model = process.env.GREENROOM_MODEL ? {} : { ...(await startLocalModel()), OPENAI_API_KEY: undefined };
const env = { ...model, GREENROOM_URL: undefined, SUPPORT_URL: await startAgent() };
const file = join(CACHE, 'report.json');
const flags = process.argv.slice(2);
const selection = flags.some((flag) => /^--(scenario|group)/.test(flag)) ? [] : selecting(MODEL_DRIVEN);
const options = ['--data-dir', join(CACHE, 'data'), '--json', file, '--concurrency', '1', ...selection, ...flags];

rmSync(file, { force: true });
const code = await exitCodeOf(start([process.execPath, CLI, 'run', SUITE, ...options], env));
if (code === 2) process.exit(code);

const { conversations } = JSON.parse(readFileSync(file, 'utf8')) as Report;
for (const { scenarioId, outcome, attempts } of conversations) {
  const { endReason, transcript = [], criteria = [] } = attempts.at(-1) ?? {};
  console.log(`\n${scenarioId}: ${outcome} (${endReason})`);
  for (const { role, text } of transcript) if (text) console.log(`  ${role}: ${JSON.stringify(text)}`);
  for (const each of criteria) console.log(`  [${each.outcome}] ${each.id}: ${JSON.stringify(each.reasoning)}`);
}

// A weak model fails scenarios by playing badly. The test is whether its answers could be used at all.
const resolved = conversations.filter(({ outcome }) => outcome !== 'unresolved').length;
console.log(`\n${resolved} of ${conversations.length} conversations reached an outcome. The report is in ${file}.`);
process.exit(resolved === conversations.length ? 0 : 3);
