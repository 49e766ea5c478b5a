// A program that makes the conversations' HTTP calls and does nothing else: no tool can be faster.
import { writeFileSync } from 'node:fs';
import { Agent, request } from 'node:http';
import { AGENT_PROMPT, brief, CRITERIA, TURNS } from '../conversation.ts';

interface Message {
  role: string;
  content: string;
}

const { BENCH_URL = '', BENCH_COUNT, BENCH_CONCURRENCY } = process.env;
const { hostname: host, port } = new URL(BENCH_URL);
const agent = new Agent({ keepAlive: true, maxFreeSockets: 4096 });
const headers = { 'content-type': 'application/json', authorization: 'Bearer mock' };

const chat = (role: string, system: string, messages: Message[]) =>
  new Promise<string>((resolve, reject) => {
    request({ host, port, path: `/${role}/v1/chat/completions`, method: 'POST', agent, headers }, (response) => {
      let text = '';
      response.setEncoding('utf8').on('data', (chunk: string) => (text += chunk));
      response.on('end', () =>
        resolve((JSON.parse(text) as { choices: [{ message: Message }] }).choices[0].message.content),
      );
    })
      .on('error', reject)
      .end(JSON.stringify({ model: 'mock', messages: [{ role: 'system', content: system }, ...messages] }));
  });

const flipped = ({ role, content }: Message) => ({ role: role === 'user' ? 'assistant' : 'user', content });

async function passes(index: number): Promise<boolean> {
  const messages: Message[] = [];
  for (let turn = 0; turn < TURNS; turn++) {
    messages.push({ role: 'user', content: await chat('customer', brief(index), messages.map(flipped)) });
    messages.push({ role: 'assistant', content: await chat('agent', AGENT_PROMPT, messages) });
  }
  const content = messages.map((message) => `${message.role}: ${message.content}`).join('\n');
  const verdict = await chat('judge', `Judge the transcript on:\n${CRITERIA.join('\n')}`, [{ role: 'user', content }]);
  return (JSON.parse(verdict) as { pass: boolean }).pass;
}

let [next, passed] = [0, 0];
async function work(): Promise<void> {
  while (next < Number(BENCH_COUNT)) if (await passes(next++)) passed++;
}
await Promise.all(Array.from({ length: Number(BENCH_CONCURRENCY) }, work));
writeFileSync('passed.json', String(passed));
