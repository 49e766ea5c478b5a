import { randomUUID } from 'node:crypto';
import { join } from 'node:path';
import { ROOT, type Environment, type RunReport } from '@greenroom/testing';
import { AGENT_PROMPT, brief, CRITERIA, TURNS } from '../conversation.ts';
import { readJson, writeJson, type Runner } from './runner.ts';

export const CLI = join(ROOT, 'bin', 'greenroom.js');

export function suiteOf(url: string, count: number) {
  const model = (role: string) => ({ baseUrl: `${url}/${role}/v1`, model: 'mock', apiKey: 'stand-in-key' });
  return {
    // A new name, so that a server which has played it before still has the whole suite to save.
    name: `Refunds ${randomUUID().slice(0, 8)}`,
    agent: { name: 'shop', type: 'openai-chat' as const, instructions: AGENT_PROMPT, ...model('agent') },
    models: { customer: model('customer'), judge: model('judge') },
    criteria: CRITERIA.map((text, index) => ({ id: `w${index}`, text, appliesTo: 'all' as const })),
    scenarios: Array.from({ length: count }, (_, index) => ({
      name: `refund ${index}`,
      objective: brief(index),
      maxTurns: TURNS,
    })),
  };
}

/** `greenroom run`, report included. With a server in `env`, the CPU time and memory are the CLI's alone. */
export const greenroomRunner = (name: string, env?: Environment): Runner => ({
  name,
  prepare({ url, folder, count, concurrency }) {
    writeJson(folder, 'suite.json', suiteOf(url, count));
    return { args: [CLI, 'run', 'suite.json', '--concurrency', String(concurrency), '--json', 'report.json'], env };
  },
  passed: (folder) =>
    (readJson(folder, 'report.json') as RunReport).conversations.filter(({ outcome }) => outcome === 'passed').length,
});

export const GREENROOM = greenroomRunner('Greenroom');
