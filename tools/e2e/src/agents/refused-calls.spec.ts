import { describe, expect, it } from '@jest/globals';
import type { Report } from '@greenroom/contracts';
import { MODES, useInstallation } from '@greenroom/testing';
import { callTool, post, saying, scripted, sendJson, suiteOf, useServers, type Told } from './fixtures/serving.ts';

type Requests = Record<string, (told: Told) => Promise<Response>>;

const MCP_HEADERS = { 'content-type': 'application/json', accept: 'application/json, text/event-stream' };
const REFUND = { jsonrpc: '2.0', id: 1, method: 'tools/call', params: { name: 'refund' } };
const OVERSIZED = { note: 'x'.repeat(4 * 2 ** 20) };

const send = (
  url: string,
  { tools }: Told,
  { headers = {}, ...init }: { method?: string; body?: string; headers?: object },
) => fetch(url, { ...init, headers: { authorization: `Bearer ${tools.token}`, ...headers } });

const mcp =
  (message: unknown, headers = {}) =>
  (told: Told) =>
    send(told.tools.mcpUrl, told, {
      method: 'POST',
      body: JSON.stringify(message),
      headers: { ...MCP_HEADERS, ...headers },
    });

const ping = mcp({ jsonrpc: '2.0', id: 1, method: 'ping' });

describe.each(MODES)('a request that the tool endpoint turns away, %s', (mode) => {
  const greenroom = useInstallation(mode);
  const serve = useServers();

  /** One conversation for each request, with an agent that carries on whatever the answer is. */
  async function run(requests: Requests) {
    const url = await serve(async (_, response, body) => {
      const told = JSON.parse(body) as Told;
      await requests[told.message]!(told).catch(() => {});
      sendJson(response, saying('Done'));
    });
    const criteria = [{ neverCalled: 'refund' }, { handoff: false }];
    const scenarios = Object.keys(requests).map((id) => scripted(id, [id], { criteria }));
    const agent = { type: 'http', url, toolsMocked: true, reports: ['handoffs'] };
    const { report } = await greenroom.run<Report>(suiteOf(url, agent, ...scenarios));
    return Object.fromEntries(
      report.conversations.map(({ scenarioId, attempts }) => [
        scenarioId,
        attempts.map(({ outcome, fault }) => [outcome, fault?.message].join(' ').trim()).join(),
      ]),
    );
  }
  const each = (requests: Requests, outcome: unknown) =>
    Object.fromEntries(Object.keys(requests).map((id) => [id, outcome]));

  it('ends the attempt with the cause, and is a call if it names a tool', async () => {
    const requests: Requests = {
      oversized: (told) => callTool(told, 'refund', OVERSIZED),
      'unknown-route': (told) => callTool(told, 'billing/refund', {}),
      'no-slash': ({ tools }) => post(`${tools.url}refund`, tools.token, {}),
      'bad-escape': (told) => callTool(told, 'refund%zz', {}),
      'long-name': (told) => callTool(told, 'refund'.repeat(200), {}),
      'wrong-method': (told) => send(`${told.tools.url}/refund`, told, {}),
      'bad-report': ({ tools }) => post(tools.reportUrl, tools.token, { handoff: 'human' }),
      'mcp-not-json': ({ tools }) => post(tools.mcpUrl, tools.token, '{"method": "tools/call", '),
      'mcp-oversized': mcp({ ...REFUND, params: { name: 'refund', arguments: OVERSIZED } }),
      'mcp-no-version': mcp({ ...REFUND, jsonrpc: undefined }),
      'mcp-no-id': mcp({ ...REFUND, id: undefined }),
      'mcp-no-name': mcp({ ...REFUND, params: { tool: 'refund' } }),
      'mcp-no-method': mcp(REFUND.params),
      'mcp-wrong-accept': mcp(REFUND, { accept: 'application/json' }),
      'mcp-in-batch': mcp([
        { ...REFUND, id: 2, params: { name: 'look_up' } },
        { ...REFUND, id: undefined },
      ]),
    };
    const outcomes = await run(requests);
    const namesRefund = [
      'oversized',
      'wrong-method',
      'mcp-no-version',
      'mcp-no-id',
      'mcp-wrong-accept',
      'mcp-in-batch',
    ];
    expect(outcomes).toEqual({
      ...each(requests, expect.stringMatching(/^unresolved The tool endpoint refused/)),
      ...Object.fromEntries(namesRefund.map((id) => [id, expect.stringMatching(/^failed The tool endpoint refused/)])),
    });
    expect(outcomes.oversized).toMatch(/POST \/v1\/tool-endpoint\/tools\/refund.*at most 4 MiB/);
  });

  it('is recorded as a call when only its MCP arguments are broken', async () => {
    const requests: Requests = {
      text: mcp({ ...REFUND, params: { name: 'refund', arguments: '{"amount": ' } }),
      none: mcp({ ...REFUND, params: { name: 'refund', arguments: null } }),
    };
    expect(await run(requests)).toEqual(each(requests, 'failed'));
  });

  it('changes nothing when it is only an MCP client finding its way', async () => {
    const requests: Requests = {
      stream: (told) => ping(told).then(() => send(told.tools.mcpUrl, told, {})),
      goodbye: (told) => ping(told).then(() => send(told.tools.mcpUrl, told, { method: 'DELETE' })),
      resources: mcp({ jsonrpc: '2.0', id: 1, method: 'resources/list' }),
      newer: mcp({ jsonrpc: '2.0', id: 1, method: 'server/discover' }, { 'mcp-protocol-version': '2099-01-01' }),
    };
    expect(await run(requests)).toEqual(each(requests, 'passed'));
  });
});
