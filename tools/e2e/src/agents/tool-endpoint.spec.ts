import { Client } from '@modelcontextprotocol/sdk/client/index.js';
import { StreamableHTTPClientTransport } from '@modelcontextprotocol/sdk/client/streamableHttp.js';
import { describe, expect, it } from '@jest/globals';
import type { Report } from '@greenroom/contracts';
import { freePort, MODES, useInstallation } from '@greenroom/testing';
import {
  attemptsOf,
  callTool,
  linesOf,
  post,
  saying,
  scripted,
  sendJson,
  suiteOf,
  useServers,
  type Told,
} from './fixtures/serving.ts';

describe.each(MODES)('the tool endpoint, %s', (mode) => {
  const greenroom = useInstallation(mode, { replicas: { gateway: 2, simulator: 2 } });
  const serve = useServers();

  async function suite(turn: (told: Told) => Promise<object>, fields: object, ...scenarios: object[]) {
    const url = await serve(async (_, response, body) => sendJson(response, await turn(JSON.parse(body) as Told)));
    return suiteOf(url, { type: 'http', url, toolsMocked: true, ...fields }, ...scenarios);
  }
  const run = async (...args: Parameters<typeof suite>) =>
    (await greenroom.run<Report>(await suite(...args), '--concurrency', '50')).report;

  it('gives 50 conversations at once their own responses, through any gateway', async () => {
    const everyoneIsIn = Promise.withResolvers<void>();
    const sessions = new Set<string>();
    const turn = async ({ sessionId, tools }: Told) => {
      if (sessions.add(sessionId).size === 50) everyoneIsIn.resolve();
      await everyoneIsIn.promise;
      const other = mode === 'cluster' ? greenroom.service('gateway', 1).url + new URL(tools.url).pathname : tools.url;
      const first = await callTool({ tools }, 'next', {});
      const second = await callTool({ tools: { ...tools, url: other } }, 'next', {});
      return saying(`${await first.text()} ${await second.text()}`);
    };
    const scenarios = Array.from({ length: 50 }, (_, i) =>
      scripted(`s${i}`, ['go'], {
        toolResponses: { next: [{ sequence: [{ returns: `<${i}a>` }, { returns: `<${i}b>` }] }] },
        criteria: [{ says: `<${i}a> <${i}b>` }, { called: 'next', times: { min: 2, max: 2 } }],
      }),
    );
    expect((await run(turn, {}, ...scenarios)).counts).toEqual({ passed: 50, failed: 0, unresolved: 0 });
  });

  it('serves parallel calls one entry of a sequence each, in the order that it records', async () => {
    const turn = async (told: Told) => {
      const answers = await Promise.all([0, 1, 2, 3].map(async (n) => (await callTool(told, 'next', { n })).text()));
      return saying(...answers);
    };
    const sequence = ['a', 'b', 'c', 'd'].map((letter) => ({ returns: `${letter}{{input.n}}`, delay: '20ms' }));
    const [attempt] = attemptsOf(
      await run(turn, {}, scripted('s', ['go'], { toolResponses: { next: [{ sequence }] } })),
    );
    const outputs = attempt!.transcript.flatMap(({ call }) => (call?.output as string) ?? []);
    expect(outputs.map((output) => output[0])).toEqual(['a', 'b', 'c', 'd']);
    expect(
      attempt!.transcript
        .filter(({ role }) => role === 'agent')
        .map(({ text }) => text)
        .sort(),
    ).toEqual(outputs);
  });

  it('records a call whose arguments are broken, and simulates a tool with no saved response', async () => {
    const turn = async (told: Told) => {
      const answers = [
        await callTool(told, 'refund', '{"amount": '),
        await callTool(told, '__proto__', { token: told.tools.token }),
      ];
      return saying(answers.map(({ status }) => status).join());
    };
    const [attempt] = attemptsOf(await run(turn, {}, scripted('s', ['go'], { criteria: [{ neverCalled: 'refund' }] })));
    expect(attempt).toMatchObject({ outcome: 'failed' });
    expect(attempt!.transcript.slice(1)).toMatchObject([
      { call: { rawInput: '{"amount": ', origin: 'invalid' } },
      { call: { name: '__proto__', input: { token: '[redacted]' }, origin: 'simulated' } },
      { text: '422,200' },
    ]);
  });

  it('speaks MCP to the official client', async () => {
    const turn = async ({ tools }: Told) => {
      const client = new Client({ name: 'agent', version: '1' });
      const requestInit = { headers: { authorization: `Bearer ${tools.token}` } };
      await client.connect(new StreamableHTTPClientTransport(new URL(tools.mcpUrl), { requestInit }));
      const listed = await client.listTools();
      const results = [];
      for (const orderId of ['7', '8'])
        results.push(await client.callTool({ name: 'get_order', arguments: { orderId } }));
      await client.close();
      return saying(JSON.stringify([listed.tools, ...results]));
    };
    const parameters = { type: 'object', properties: { orderId: { type: 'string' } } };
    const toolResponses = {
      get_order: [{ when: { orderId: '7' }, returns: { status: 'sent' } }, { error: 'Unknown' }],
    };
    const [attempt] = attemptsOf(
      await run(turn, { tools: [{ name: 'get_order', parameters }] }, scripted('s', ['go'], { toolResponses })),
    );
    expect(attempt!.transcript.map(({ role }) => role)).toEqual(['customer', 'tool', 'tool', 'agent']);
    expect(JSON.parse(attempt!.transcript[3]!.text)).toEqual([
      [{ name: 'get_order', inputSchema: parameters }],
      { content: [{ type: 'text', text: '{"status":"sent"}' }], structuredContent: { status: 'sent' }, isError: false },
      { content: [{ type: 'text', text: 'Unknown' }], isError: true },
    ]);
  });

  it('takes reports from the endpoint and from the reply, and ends at a takeover', async () => {
    const turn = async ({ tools }: Told) => {
      await post(tools.reportUrl, tools.token, {
        specialist: 'Billing',
        knowledge: [{ source: 'faq', text: '30 days' }],
      });
      return { ...saying('A colleague will help.'), handoff: 'takeover' };
    };
    const criteria = [{ specialist: 'Billing' }, { handoff: 'takeover' }];
    const [attempt] = attemptsOf(await run(turn, {}, scripted('s', ['go', 'unsent'], { criteria })));
    expect(attempt).toMatchObject({ outcome: 'passed', endReason: 'takeover' });
    expect(linesOf(attempt!)).toEqual([
      'customer: go',
      'route: Billing',
      'knowledge: 30 days',
      'agent: A colleague will help.',
      'handoff: takeover',
    ]);
  });

  it.each([
    [{ toolsMocked: false }, ['unresolved', 'unresolved', 'unresolved']],
    [{ toolsMocked: true }, ['passed', 'unresolved', 'unresolved']],
    [{ toolsMocked: true, reports: ['routing', 'handoffs'] }, ['passed', 'passed', 'failed']],
  ])('passes no check on what it could not see: %j', async (fields, outcomes) => {
    const criteria = [{ neverCalled: 'refund' }, { handoff: false }, { specialist: 'Billing' }];
    const [attempt] = attemptsOf(
      await run(async () => ({ ...saying('Hi'), endpointCalls: 0 }), fields, scripted('s', ['go'], { criteria })),
    );
    expect(attempt!.criteria.map(({ outcome }) => outcome)).toEqual(outcomes);
  });

  it('refuses an agent that does not say whether its tools are mocked', async () => {
    const { code, stderr } = await greenroom.run(
      await suite(async () => ({}), { toolsMocked: undefined }, scripted('s', ['go'])),
    );
    expect([code, stderr]).toEqual([2, expect.stringContaining('toolsMocked: true')]);
  });

  if (mode === 'embedded') {
    it('tells the agent of a local run the public address, and listens on its port', async () => {
      const address = `http://localhost:${await freePort()}`;
      const turn = async (told: Told) => saying(`${told.tools.url} ${(await callTool(told, 'ping', {})).status}`);
      const criteria = [{ says: `${address}/v1/tool-endpoint/tools 200` }];
      const file = greenroom.write('public.json', await suite(turn, {}, scripted('s', ['go'], { criteria })));
      expect((await greenroom.start(['run', file], { GREENROOM_PUBLIC_URL: address }).exited).code).toBe(0);
    });
  }

  it('answers 401 without a token, to a key, and once the attempt is over', async () => {
    const { key } = await greenroom.serve();
    let kept!: Told['tools'];
    await run(async ({ tools }) => ((kept = tools), saying('Hi')), {}, scripted('s', ['go']));
    const urls = [`${kept.url}/ping`, kept.reportUrl, kept.mcpUrl];
    const asked = urls.flatMap((url) => [post(url, '', '{'), post(url, key, {}), post(url, kept.token, {})]);
    expect((await Promise.all(asked)).map(({ status }) => status)).toEqual(Array(9).fill(401));
  });
});
