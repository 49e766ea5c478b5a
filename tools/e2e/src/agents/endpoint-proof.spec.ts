import { describe, expect, it } from '@jest/globals';
import { AgentKit } from '@greenroom/agent-kit';
import type { Report } from '@greenroom/contracts';
import { MODES, useInstallation } from '@greenroom/testing';
import { a2aServer } from './fixtures/a2a-server.ts';
import {
  callTool,
  post,
  refusingAddress,
  saying,
  scripted,
  sendJson,
  sendStream,
  suiteOf,
  useServers,
  type Told,
} from './fixtures/serving.ts';

/** What an agent does in a turn, and the fields that it adds to its reply. */
type Turn = (told: Told, isFirst: boolean) => Promise<object | void>;

const criteria = [{ neverCalled: 'refund' }];
const ignored = () => {};
const count = ({ tools }: Told, endpointCalls: number) => post(tools.reportUrl, tools.token, { endpointCalls });
const tokenless = ({ tools }: Told) => post(`${tools.url}/refund`, '', {});
const kitFor = ({ tools }: Told) => new AgentKit({ url: new URL(tools.url).origin });

const verdictsIn = ({ conversations }: Report) =>
  Object.fromEntries(
    conversations.map(({ scenarioId, attempts }) => [
      scenarioId,
      attempts.map(({ outcome, criteria: [first] }) => first?.gap ?? outcome).join(),
    ]),
  );

describe.each(MODES)('proof that an agent reaches the tool endpoint, %s', (mode) => {
  const greenroom = useInstallation(mode);
  const serve = useServers();

  const agentOf = (turns: Record<string, Turn>) =>
    serve(async (_, response, body) => {
      const told = JSON.parse(body) as Told;
      const fields = await turns[String(told.context.id)]!(told, told.message === 'one');
      sendJson(response, { ...saying('Done'), ...fields });
    });
  const scenarioOf = (id: string, fields = {}) =>
    scripted(id, ['one', 'two'], { criteria, context: { id }, ...fields });

  it('lets an absence count only after a request with the token, or with a matching count', async () => {
    const nowhere = await refusingAddress(serve);
    const unreachable = () => post(`${nowhere}/refund`, '', {}).then(ignored, ignored);
    const cases: Record<string, [string, Turn]> = {
      unreachable: ['endpoint_unproven', unreachable],
      tokenless: ['endpoint_unproven', (told) => tokenless(told).then(ignored)],
      'counted-once': ['endpoint_unproven', async (_, isFirst) => (isFirst ? { endpointCalls: 0 } : unreachable())],
      'lost-call': ['calls_missing', () => unreachable().then(() => ({ endpointCalls: 1 }))],
      'lost-in-report': ['calls_missing', (told) => count(told, 1).then(ignored)],
      'lost-report': ['calls_missing', (told, isFirst) => (isFirst ? count(told, 0).then(ignored) : unreachable())],
      'too-few': ['calls_missing', (told) => callTool(told, 'look_up', {}).then(() => ({ endpointCalls: 0 }))],
      'not-a-number': ['calls_missing', async () => ({ endpointCalls: '0' })],
      'kit-loses-a-call': [
        'calls_missing',
        async (told) => {
          const kit = kitFor(told);
          await kit.turn(told.tools, () => kit.tool('refund', (_input: object) => '')({ amount: 1n })).catch(ignored);
        },
      ],
      guilty: ['failed', (told) => callTool(told, 'refund', {}).then(() => ({ endpointCalls: 7 }))],
      'no-calls': ['passed', async () => ({ endpointCalls: 0 })],
      'one-call': [
        'passed',
        async (told, isFirst) => (isFirst ? callTool(told, 'look_up', {}).then(ignored) : undefined),
      ],
      'empty-report': ['passed', ({ tools }) => post(tools.reportUrl, tools.token, {}).then(ignored)],
      'mcp-ping': ['passed', ({ tools }) => post(tools.mcpUrl, tools.token, { method: 'ping' }).then(ignored)],
      'not-awaited': ['passed', async (told) => (void callTool(told, 'look_up', {}), { endpointCalls: 1 })],
      kit: [
        'passed',
        async (told, isFirst) => {
          const kit = kitFor(told);
          await kit.turn(told.tools, () => isFirst && kit.tool('look_up', () => '')());
        },
      ],
    };
    const each = <T>(pick: (one: [string, Turn]) => T) =>
      Object.fromEntries(Object.entries(cases).map(([id, one]) => [id, pick(one)]));
    const url = await agentOf(each(([, turn]) => turn));
    const scenarios = Object.keys(cases).map((id) => scenarioOf(id));
    const { report, stdout } = await greenroom.run<Report>(
      suiteOf(url, { type: 'http', url, toolsMocked: true }, ...scenarios),
    );
    expect(verdictsIn(report)).toEqual(each(([verdict]) => verdict));
    expect(stdout).toContain('has not shown that it reaches the tool endpoint');
  });

  it.each([
    ['a count at a path', { toolsMocked: true, reply: { endpointCalls: 'sent' } }, criteria, 'passed'],
    ['reports that may go there', { reports: ['handoffs'] }, [{ handoff: false }], 'endpoint_unproven'],
    ['reports at a path', { reports: ['handoffs'], reply: { handoff: 'to' } }, [{ handoff: false }], 'passed'],
    ['no token', { reports: ['handoffs'], request: { body: { q: '{{message}}' } } }, [{ handoff: false }], 'passed'],
  ])('is needed only for what would come through it: %s', async (name, fields, own, verdict) => {
    const url = await serve((_, response) => sendJson(response, { ...saying('Done'), sent: 0 }));
    const reply = 'reply' in fields ? { text: 'messages[*].text', ...fields.reply } : undefined;
    const agent = { type: 'http', url, toolsMocked: false, ...fields, reply };
    const { report } = await greenroom.run<Report>(suiteOf(name, agent, scenarioOf('s', { criteria: own })));
    expect(verdictsIn(report)).toEqual({ s: verdict });
  });

  it.each([
    ["the client's tools", [{ name: 'refund' }], undefined, 'passed'],
    ['its own tools', undefined, undefined, 'endpoint_unproven'],
    ['its own tools and a count', undefined, 0, 'passed'],
    ['both, and a lost call', [{ name: 'refund' }], 1, 'calls_missing'],
  ])('for an AG-UI agent with %s', async (name, tools, endpointCalls, verdict) => {
    const url = await serve((_, response, body) => {
      const { threadId, runId } = JSON.parse(body) as Record<string, string>;
      const events = [
        { type: 'RUN_STARTED', threadId, runId },
        { type: 'TEXT_MESSAGE_CHUNK', messageId: runId, role: 'assistant', delta: 'Done' },
        { type: 'CUSTOM', name: 'greenroom', value: { endpointCalls } },
        { type: 'RUN_FINISHED', threadId, runId },
      ];
      sendStream(response, events.map((event) => `data: ${JSON.stringify(event)}\n\n`).join(''));
    });
    const agent = { type: 'ag-ui', url, toolsMocked: true, tools };
    expect(verdictsIn((await greenroom.run<Report>(suiteOf(name, agent, scenarioOf('s')))).report)).toEqual({
      s: verdict,
    });
  });

  it.each([
    ['a message', { metadata: { greenroom: { endpointCalls: 0 } } }, 'passed'],
    ['a status', { state: 'TASK_STATE_INPUT_REQUIRED', metadata: { greenroom: { endpointCalls: 0 } } }, 'passed'],
    ['a task', { state: 'TASK_STATE_COMPLETED', taskMetadata: { greenroom: { endpointCalls: 1 } } }, 'calls_missing'],
    ['nothing', {}, 'endpoint_unproven'],
  ])('for an A2A agent with a count in %s', async (name, fields, verdict) => {
    const url = await serve(a2aServer(async () => ({ text: 'Done', ...fields })));
    const suite = suiteOf(name, { type: 'a2a', url, toolsMocked: true }, scenarioOf('s'));
    expect(verdictsIn((await greenroom.run<Report>(suite)).report)).toEqual({ s: verdict });
  });

  it.each<[string, Turn, number, RegExp]>([
    ['calls without its token', (told) => tokenless(told).then(ignored), 1, /without a valid token/],
    ['loses a call', async () => ({ endpointCalls: 1 }), 1, /come to 1, but 0 reached/],
    ['shows nothing', async () => {}, 0, /has not shown that it reaches.*endpointCalls/],
    ['uses a kit', (told) => kitFor(told).turn(told.tools, ignored), 0, /^(?!.*tool endpoint)/s],
  ])('is part of the connection check: an agent that %s', async (name, turn, code, said) => {
    const url = await agentOf({ undefined: turn, s: turn });
    const file = greenroom.write(
      'agent.json',
      suiteOf(name, { type: 'http', url, toolsMocked: true }, scenarioOf('s')),
    );
    expect(await greenroom.cli('check', file)).toMatchObject({ code, stdout: expect.stringMatching(said) });
  });
});
