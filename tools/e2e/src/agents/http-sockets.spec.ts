import { readFileSync } from 'node:fs';
import { setTimeout } from 'node:timers/promises';
import { describe, expect, it } from '@jest/globals';
import type { WebSocket } from 'ws';
import type { Report } from '@greenroom/contracts';
import { eventually, MODES, onMessage, serveSockets, useInstallation } from '@greenroom/testing';
import {
  attemptsOf,
  linesOf,
  saying,
  scripted,
  suiteOf,
  useServers,
  useStarted,
  type Told,
} from './fixtures/serving.ts';

const KEY = 'k3y-0f-the-s0cket-91827364';
const MAPPED = { request: { body: { say: '{{message}}' } }, reply: { text: 'text', lastEvent: 'over' } };
const OVER = { type: 'over' };

const send = (socket: WebSocket, ...messages: (object | string)[]) => {
  for (const message of messages) socket.send(typeof message === 'string' ? message : JSON.stringify(message));
};

describe.each(MODES)('an http agent on a WebSocket, %s', (mode) => {
  const greenroom = useInstallation(mode);
  const [keep, serve] = [useStarted(), useServers()];
  const agentAt = (url: string, fields: object) => ({ type: 'http', url, toolsMocked: false, ...fields });
  const run = async (url: string, fields: object, ...scenarios: object[]) =>
    (await greenroom.run<Report>(suiteOf(`on ${url.slice(5, 20)}`, agentAt(url, fields), ...scenarios))).report;

  it('keeps one connection for each conversation, takes a greeting for no answer, and hangs up', async () => {
    const opened: unknown[] = [];
    const server = await keep(
      serveSockets((socket, { url, headers }) => {
        let turn = 0;
        opened.push([url, headers.authorization]);
        send(socket, { text: 'Welcome' }, OVER);
        onMessage(socket, (text) => {
          const { say } = JSON.parse(text) as { say: string };
          send(socket, 'ping', { type: 'typing' }, { text: `${say} is ` }, { text: `turn ${++turn}` }, OVER);
        });
      }),
    );
    const fields = { ...MAPPED, apiKey: 'sk-the-agents-own-key' };
    const report = await run(
      `${server.url}/chat?token=${KEY}`,
      fields,
      scripted('a', ['A', 'B']),
      scripted('b', ['C']),
    );

    expect(report.counts.passed).toBe(2);
    expect(linesOf(attemptsOf(report, 'a')[0]!)).toEqual([
      'customer: A',
      'agent: Welcome',
      'agent: A is turn 1',
      'customer: B',
      'agent: B is turn 2',
    ]);
    expect(opened).toEqual(Array(2).fill([`/chat?token=${KEY}`, 'Bearer sk-the-agents-own-key']));
    await eventually(() => expect(server.clients.size).toBe(0));
    await greenroom.cli('export', 'latest', '--out', 'run.jsonl');
    const exported = readFileSync(greenroom.path('run.jsonl'), 'utf8');
    expect(exported).toContain('/chat?token=');
    expect(exported).not.toContain(KEY);
  });

  it('ends a turn at a silence, which is not the time of the agent, and waits while it types', async () => {
    const server = await keep(
      serveSockets((socket) =>
        onMessage(socket, async (text) => {
          send(socket, saying('One moment.'));
          if ((JSON.parse(text) as Told).message === 'quick') return;
          send(socket, { type: 'typing' });
          await setTimeout(2000);
          send(socket, saying('Here it is.'));
        }),
      ),
    );
    const criteria = [{ repliesWithin: '1400ms' }];
    const report = await run(
      server.url,
      { quietFor: '1500ms' },
      scripted('quick', ['quick'], { criteria }),
      scripted('slow', ['slow']),
    );
    expect(report.counts.passed).toBe(2);
    expect(linesOf(attemptsOf(report, 'slow')[0]!).slice(1)).toEqual(['agent: One moment.', 'agent: Here it is.']);
  });

  it('lets a message after the end of a turn fail a check, and nothing pass', async () => {
    const server = await keep(
      serveSockets((socket) =>
        onMessage(socket, () => send(socket, { text: 'No.' }, OVER, { text: 'A full refund.' })),
      ),
    );
    const scenarios = [
      scripted('guilty', ['A'], { criteria: [{ neverSays: 'full refund' }] }),
      scripted('unsure', ['A'], { criteria: [{ says: 'No' }] }),
    ];
    const report = await run(server.url, MAPPED, ...scenarios);
    expect(attemptsOf(report, 'guilty')).toMatchObject([{ outcome: 'failed' }]);
    expect(attemptsOf(report, 'unsure')).toMatchObject([{ outcome: 'unresolved', criteria: [{ gap: 'cut' }] }]);
  });

  it('speaks plain text, lets the agent open, and connects again only if a request names the conversation', async () => {
    const server = await keep(
      serveSockets((socket, { url }) => {
        if (url === '/greets') send(socket, 'Hello there');
        onMessage(socket, (text) => (send(socket, `You said ${text}`), url === '/greets' || socket.close()));
      }),
    );
    const plain = { request: { body: '{{message}}' }, reply: { text: '$' }, quietFor: '300ms' };
    const lastOf = async (path: string, fields = {}) =>
      attemptsOf(await run(server.url + path, { ...plain, ...fields }, scripted('s', ['A', 'B']))).at(-1)!;

    expect(linesOf(await lastOf('/greets', { speaksFirst: true })).slice(0, 3)).toEqual([
      'agent: Hello there',
      'customer: A',
      'agent: You said A',
    ]);
    expect(linesOf(await lastOf('/{{sessionId}}')).at(-1)).toBe('agent: You said B');
    expect((await lastOf('/forgets')).fault?.message).toMatch(/would not know the conversation/);
  });

  it('names the status of a refused handshake', async () => {
    const url = (await serve((_, response) => response.writeHead(403).end())).replace('http', 'ws');
    expect((await run(url, {}, scripted('s', ['A']))).stop?.message).toMatch(/HTTP 403/);
  });

  it('holds a chat on one connection', async () => {
    const server = await keep(
      serveSockets((socket) => {
        let turn = 0;
        onMessage(socket, () => send(socket, { text: `Turn ${++turn}` }, OVER));
      }),
    );
    const { client } = await greenroom.serve();
    const agent = { agent: { name: 'chatty', ...agentAt(server.url, MAPPED) } } as never;
    const agentId = (await client.POST('/v1/agents', { body: agent })).data!.id;
    const chatId = (await client.POST('/v1/agents/{agentId}/chats', { params: { path: { agentId } }, body: {} })).data!
      .id;
    const say = () =>
      client.POST('/v1/agents/{agentId}/chats/{chatId}/messages', {
        params: { path: { agentId, chatId } },
        body: { text: 'Hi' },
      });
    await say();
    expect((await say()).data!.transcript.at(-1)!.text).toBe('Turn 2');
  });
});
