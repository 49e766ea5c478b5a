import { randomUUID } from 'node:crypto';
import { describe, expect, it } from '@jest/globals';
import type { Report } from '@greenroom/contracts';
import { MODES, useInstallation, type LoopbackHandler } from '@greenroom/testing';
import { legacyCard } from './fixtures/a2a-server.ts';
import { attemptsOf, linesOf, scripted, sendJson, suiteOf, useServers } from './fixtures/serving.ts';

// Version 0.3 on the wire. The tests of Google ADK stream version 1.0.
const IDS = { taskId: 't', contextId: 'c' };
const parts = (text: string) => [{ kind: 'text', text }];
const message = (text: string, role = 'agent') => ({
  kind: 'message',
  messageId: randomUUID(),
  role,
  parts: parts(text),
});
const task = (state: string, fields = {}) => ({ kind: 'task', id: 't', contextId: 'c', status: { state }, ...fields });
const status = (state: string, text?: string) => ({
  kind: 'status-update',
  ...IDS,
  final: state !== 'working',
  status: { state, message: text && message(text) },
});
const artifact = (text: string, append = false) => ({
  kind: 'artifact-update',
  ...IDS,
  append,
  artifact: { artifactId: 'a', parts: parts(text) },
});

const question = {
  history: [message('ask', 'user')],
  status: { state: 'input-required', message: message('Which order?') },
};
const words = Array.from({ length: 3000 }, (_, at) => (at % 3 ? '0' : ' word'));

/** What follows the task's first event. A text is sent as it is. */
const STREAMS: Record<string, (object | string)[]> = {
  appended: [artifact('It left '), artifact('today.', true), status('completed')],
  replaced: [artifact('Have a voucher'), artifact('Sorry'), status('completed')],
  pieces: [...words.map((word) => status('working', word)), artifact(words.join('')), status('completed')],
  digits: [...['Pay ', '1', '0', '0'].map((word) => status('working', word)), status('completed')],
  ask: [status('input-required', 'Which order?')],
  seven: [artifact('Found it'), status('completed')],
  early: [artifact('It left ')],
  half: [artifact('Have a '), JSON.stringify({ result: artifact('voucher', true) }).replace(/}]}}}$/, '')],
  failed: [artifact('Half'), status('failed', 'Out of memory')],
  refused: [
    artifact('Have a voucher'),
    `${JSON.stringify({ jsonrpc: '2.0', id: 1, error: { code: -32603, message: 'Broken' } })}\n\n`,
  ],
};

const server: LoopbackHandler = ({ method, headers }, response, body) => {
  if (method === 'GET') return sendJson(response, { ...legacyCard(headers.host), capabilities: { streaming: true } });
  const { id, params } = JSON.parse(body) as { id: number; params: { message?: ReturnType<typeof message> } };
  const answer = (result: object) => ({ jsonrpc: '2.0', id, result });
  const text = params.message?.parts[0]!.text;
  if (!text) return sendJson(response, answer(task('completed', { artifacts: [artifact('It left today.').artifact] })));
  response.writeHead(200, { 'content-type': 'text/event-stream' });
  for (const event of [task('submitted', text === 'seven' ? question : {}), ...STREAMS[text]!])
    response.write(typeof event === 'string' ? `data: ${event}` : `data: ${JSON.stringify(answer(event))}\n\n`);
  // A server may keep the stream open while its task waits.
  return text === 'ask' ? undefined : response.end();
};

describe.each(MODES)('A2A streaming, %s', (mode) => {
  const greenroom = useInstallation(mode);
  const serve = useServers();

  it('reads a stream as its task, and keeps what came before it broke', async () => {
    const scripts = [
      ['appended'],
      ['replaced'],
      ['pieces'],
      ['digits'],
      ['ask', 'seven'],
      ['early'],
      ['half'],
      ['failed'],
      ['refused'],
    ];
    const scenarios = scripts.map((script) => scripted(script[0]!, script, { criteria: [{ neverSays: 'voucher' }] }));
    const agent = { type: 'a2a', url: await serve(server), stream: true, toolsMocked: false };
    const { report } = await greenroom.run<Report>(suiteOf('Streams', agent, ...scenarios));
    const results = scenarios.map(({ id }) => {
      const attempt = attemptsOf(report, id).at(-1)!;
      return [id, [attempt.outcome, ...linesOf(attempt).slice(1)]];
    });
    expect(Object.fromEntries(results)).toEqual({
      appended: ['passed', 'agent: It left today.'],
      replaced: ['failed', 'agent: Have a voucher', 'agent: Sorry'],
      pieces: ['passed', `agent: ${words.join('')}`],
      digits: ['passed', 'agent: Pay ', 'agent: 1', 'agent: 0', 'agent: 0'],
      ask: ['passed', 'agent: Which order?', 'customer: seven', 'agent: Found it'],
      early: ['passed', 'agent: It left today.'],
      half: ['failed', 'agent: Have a voucher'],
      failed: ['unresolved', 'agent: Half', 'agent: Out of memory'],
      refused: ['failed', 'agent: Have a voucher'],
    });
  });
});
