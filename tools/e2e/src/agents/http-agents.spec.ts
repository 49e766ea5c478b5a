import { randomUUID } from 'node:crypto';
import { describe, expect, it } from '@jest/globals';
import type { Report } from '@greenroom/contracts';
import { MODES, useInstallation, type LoopbackHandler } from '@greenroom/testing';
import {
  attemptsOf,
  linesOf,
  saying,
  scripted,
  sendJson,
  sendStream,
  suiteOf,
  useServers,
  type Told,
} from './fixtures/serving.ts';

describe.each(MODES)('http agents, %s', (mode) => {
  const greenroom = useInstallation(mode);
  const serve = useServers();

  async function run(handle: LoopbackHandler, fields: (url: string) => object, script: string[], ...flags: string[]) {
    const url = await serve(handle);
    const agent = { type: 'http', url, toolsMocked: false, ...fields(url) };
    return (
      await greenroom.run<Report>(suiteOf(url, agent, scripted('s', script, { context: { shop: 'a/b' } })), ...flags)
    ).report;
  }
  const native = () => ({});
  const lines = (report: Report) => linesOf(attemptsOf(report).at(-1)!);

  it('gives each repetition a session, and resends only a turn that was certainly refused', async () => {
    const heard: string[] = [];
    const statuses = [429, 200, 500];
    const handle: LoopbackHandler = (_, response, body) => {
      const { sessionId, message } = JSON.parse(body) as Told;
      const status = statuses.shift() ?? 200;
      if (status !== 429) heard.push(`${sessionId} ${message}`);
      response.writeHead(status).end(JSON.stringify(saying('Yes')));
    };
    const report = await run(handle, native, ['one', 'two'], '--repeat', '2', '--concurrency', '1');
    expect(report.counts.passed).toBe(2);
    expect(attemptsOf(report).map(({ fault }) => fault?.kind)).toEqual(['outage', undefined]);
    expect([heard.length, new Set(heard).size, new Set(heard.map((line) => line.slice(0, 36))).size]).toEqual([
      6, 6, 3,
    ]);
  });

  it('shapes the history for the API', async () => {
    let asked: unknown;
    const handle: LoopbackHandler = (_, response, body) => (
      (asked = JSON.parse(body)),
      sendJson(response, saying('{{id}}'))
    );
    const history = { user: { id: '{{id}}', parts: [{ text: '{{text}}' }] }, assistant: 'Bot: {{text}}' };
    await run(handle, () => ({ request: { body: { question: '{{message}}', before: '{{history}}' }, history } }), [
      'one',
      'two',
    ]);
    expect(asked).toEqual({
      question: 'two',
      before: [{ id: expect.stringMatching(/-1$/), parts: [{ text: 'one' }] }, 'Bot: {{id}}'],
    });
  });

  it('fills headers too', async () => {
    const asked: unknown[] = [];
    const handle: LoopbackHandler = ({ headers }, response) => (
      asked.push(headers['x-tools']),
      sendJson(response, saying('Yes'))
    );
    const fields = { toolsMocked: true, request: { body: '{{message}}' } };
    await run(handle, () => ({ ...fields, headers: { 'X-Tools': '{{tools.token}}' } }), ['one']);
    expect(asked).toEqual([expect.stringMatching(/^grt_/)]);
  });

  it('lets the agent speak first, send several messages, and close', async () => {
    const handle: LoopbackHandler = (_, response, body) =>
      sendJson(
        response,
        JSON.parse(body).message === null ? saying('Welcome') : { ...saying('One moment', 'Done'), end: true },
      );
    const report = await run(handle, () => ({ speaksFirst: true }), ['Hi', 'unsent']);
    expect(lines(report)).toEqual(['agent: Welcome', 'customer: Hi', 'agent: One moment', 'agent: Done']);
    expect(attemptsOf(report)[0]?.endReason).toBe('agent_ended');
  });

  it('sends the whole history through a template, and repeats a call to an agent with no session', async () => {
    const bodies: unknown[] = [];
    const handle: LoopbackHandler = ({ url }, response, body) =>
      bodies.push([url, JSON.parse(body)]) === 2
        ? response.writeHead(500).end()
        : sendJson(response, { out: [{ say: 'Yes' }] });
    const fields = (url: string) => ({
      url: `${url}/{{context.shop}}`,
      request: { body: { history: '{{messages}}', last: 'Said: {{message}}' } },
      reply: { text: 'out[0].say' },
    });
    expect(attemptsOf(await run(handle, fields, ['"{{tools.token}}"', 'two']))).toMatchObject([{ outcome: 'passed' }]);
    const history = [
      { role: 'user', content: '"{{tools.token}}"' },
      { role: 'assistant', content: 'Yes' },
      { role: 'user', content: 'two' },
    ];
    expect(bodies.at(-1)).toEqual(['/a%2Fb', { history, last: 'Said: two' }]);
  });

  it("keeps an agent's own session id and cookies, apart for each conversation", async () => {
    const cookies = new Map<string, string>();
    const handle: LoopbackHandler = ({ url = '', headers }, response) => {
      if (url !== '/sessions')
        return sendJson(response, { text: `Known: ${cookies.get(url.slice(1)) === headers.cookie}` });
      const [id, cookie] = [randomUUID(), `sid=${randomUUID()}`];
      cookies.set(id, cookie);
      return sendJson(response, { id }, { 'set-cookie': `${cookie}; Path=/; HttpOnly` });
    };
    const fields = (url: string) => ({
      url: `${url}/{{sessionId}}`,
      session: { url: `${url}/sessions` },
      reply: { text: 'text', sessionId: 'id' },
    });
    const { conversations } = await run(handle, fields, ['one', 'two'], '--repeat', '2');
    const known = ['customer: one', 'agent: Known: true', 'customer: two', 'agent: Known: true'];
    expect([cookies.size, ...conversations.map(({ attempts }) => linesOf(attempts[0]!))]).toEqual([2, known, known]);
  });

  it.each(['[DONE]', undefined])(
    'reads a stream with CRLF, comments and no spaces, and takes one that stops short as cut (%s)',
    async (lastEvent) => {
      const start = ': ping\r\n\r\ndata:{"delta":"Hel"}\r\n\r\n';
      const handle: LoopbackHandler = (_, response, body) =>
        sendStream(response, body.includes('"one"') ? `${start}data:{"delta":"lo"}\r\n\r\ndata:[DONE]\r\n\r\n` : start);
      const report = await run(handle, () => ({ reply: { text: 'delta', lastEvent } }), ['one', 'two']);
      expect(lines(report)).toEqual(['customer: one', 'agent: Hello', 'customer: two', 'agent: Hel']);
      expect(attemptsOf(report).at(-1)).toMatchObject({ outcome: 'unresolved', fault: { kind: 'outage' } });
    },
  );

  it('buys an OAuth token once, renews a revoked one, and records neither secret', async () => {
    const clientSecret = 'client-secret-0123456789';
    let granted = 0;
    const tokenUrl = await serve(({ headers }, response, body) => {
      const isOurs =
        headers.authorization === `Basic ${btoa(`shop:${clientSecret}`)}` &&
        body === 'grant_type=client_credentials&scope=chat';
      return isOurs
        ? sendJson(response, { access_token: `access-token-${++granted}`, expires_in: 3600 })
        : response.writeHead(401).end();
    });
    const handle: LoopbackHandler = ({ headers }, response) =>
      headers.authorization === 'Bearer access-token-2'
        ? sendJson(response, saying(headers.authorization))
        : response.writeHead(401).end();
    const oauth = { tokenUrl, clientId: 'shop', clientSecret, scope: 'chat' };
    const report = await run(handle, () => ({ oauth }), ['one', 'two'], '--repeat', '3');
    // The agent says its token, which is a gap.
    const endings = report.conversations.map(({ attempts }) =>
      attempts.map(({ endReason, gaps }) => `${endReason} ${gaps[0]?.cause}`),
    );
    expect([endings.flat(), granted]).toEqual([Array(3).fill('script_ended secret_revealed'), 2]);
    expect(JSON.stringify(report)).not.toMatch(/client-secret-|access-token-/);
  });
});
