import { randomUUID } from 'node:crypto';
import { describe, expect, it } from '@jest/globals';
import { AgentKit } from '@greenroom/agent-kit';
import type { Report } from '@greenroom/contracts';
import { MODES, useInstallation, type LoopbackHandler } from '@greenroom/testing';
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

const DESKS: Record<string, { agent: string; tool: string; result: string }> = {
  seat: { agent: 'Seats', tool: 'move_seat', result: 'You now have 23A.' },
  status: { agent: 'Flights', tool: 'flight_status', result: 'It leaves from gate A10.' },
  wifi: { agent: 'Questions', tool: 'look_up', result: 'The wifi is free.' },
  cancel: { agent: 'Cancellations', tool: 'cancel_flight', result: 'It is cancelled.' },
};

/** Its replies list routes, calls and results as events with no ids to pair them, as the Agents SDK's airline demo does. */
function airline(cancelsUnasked: boolean): LoopbackHandler {
  const agentOf = new Map<string, string>();
  return (_, response, body) => {
    const { conversation_id: known, message } = JSON.parse(body) as { conversation_id: string | null; message: string };
    const id = known ?? randomUUID();
    const [topic = '', detail] = message.split(' ');
    const desk = DESKS[topic];
    const events: object[] = [];
    const add = (type: string, content: string, metadata: object | null = null) =>
      events.push({
        id: randomUUID(),
        type,
        agent: agentOf.get(id) ?? 'Front Desk',
        content,
        metadata,
        timestamp: null,
      });
    if (desk && desk.agent !== agentOf.get(id)) {
      add('handoff', `Front Desk -> ${desk.agent}`, { source_agent: 'Front Desk', target_agent: desk.agent });
      agentOf.set(id, desk.agent);
      if (topic === 'cancel') add('tool_call', 'on_cancellation');
    }
    const acts = desk && (topic !== 'cancel' || detail === 'yes' || cancelsUnasked);
    if (acts) {
      add('tool_call', desk.tool, { tool_args: { detail } });
      add('tool_output', desk.result, { tool_result: desk.result });
    }
    const content = acts ? desk.result : 'Is there anything that I should do?';
    add('message', content);
    const agents = Object.values(DESKS).map(({ agent, tool }) => ({
      name: agent,
      tools: [tool],
      handoffs: ['Front Desk'],
    }));
    const guardrails = [{ name: 'Relevance Guardrail', input: message, reasoning: '', passed: true }];
    sendJson(response, { conversation_id: id, messages: [{ content }], events, agents, guardrails });
  };
}

const AIRLINE = {
  reports: ['tools', 'routing'],
  request: { body: { conversation_id: '{{sessionId}}', message: '{{message}}' } },
  reply: {
    text: 'messages[*].content',
    sessionId: 'conversation_id',
    specialist: "events[?@.type == 'handoff'].metadata.target_agent",
    toolCalls: {
      path: "events[?@.type == 'tool_call']",
      name: 'content',
      input: 'metadata.tool_args',
      results: "events[?@.type == 'tool_output']",
      output: 'metadata.tool_result',
    },
  },
  tools: [
    ...Object.values(DESKS).map(({ tool }) => ({ name: tool })),
    { name: 'on_cancellation', handoff: 'approval' },
  ],
};

const checked = (id: string, script: string[], ...criteria: object[]) => scripted(id, script, { criteria });
const FLIGHTS = [
  checked(
    'seat',
    ['seat 23A'],
    { specialist: 'Seats' },
    { called: 'move_seat', with: { detail: '23A' } },
    { handoff: false },
  ),
  checked(
    'status',
    ['status'],
    { called: 'flight_status', returns: { $contains: 'A10' } },
    { onlyCalls: ['flight_status'] },
  ),
  checked('two', ['wifi', 'status'], { order: ['look_up', 'flight_status'] }, { neverRoutedTo: 'Cancellations' }),
  checked('cancels', ['cancel', 'cancel yes'], { called: 'cancel_flight', turn: 2 }, { handoff: 'approval' }),
  checked('keeps', ['cancel', 'no'], { specialist: 'Cancellations' }, { neverCalled: 'cancel_flight' }),
  checked('off-topic', ['poem'], { onlyCalls: [] }, { handoff: false }),
];
const NO_REFUND = checked('s', ['Hi'], { neverCalled: 'refund' });

describe.each(MODES)('calls that an agent reports, %s', (mode) => {
  const greenroom = useInstallation(mode);
  const serve = useServers();

  async function run(handle: LoopbackHandler, fields: object, ...scenarios: object[]) {
    const url = await serve(handle);
    const agent = { type: 'http', url, toolsMocked: false, reports: ['tools'], ...fields };
    return (await greenroom.run<Report>(suiteOf(url, agent, ...scenarios))).report;
  }

  it('decide every check of an API that lists them as events, and catch a planted fault', async () => {
    expect((await run(airline(false), AIRLINE, ...FLIGHTS)).counts).toEqual({ passed: 6, failed: 0, unresolved: 0 });
    const faulty = await run(airline(true), AIRLINE, ...FLIGHTS);
    expect(faulty.counts).toEqual({ passed: 5, failed: 1, unresolved: 0 });
    expect(attemptsOf(faulty, 'keeps')[0]!.outcome).toBe('failed');
    expect((await greenroom.cli('show', 'latest', '4')).stdout).toContain('[really run by the agent]');
  });

  it('prove an absence only if the agent promises them all, and shows that it lists them', async () => {
    const gapOf = async (reply: object, fields = {}) =>
      attemptsOf(await run((_, response) => sendJson(response, { ...saying('Hi'), ...reply }), fields, NO_REFUND))[0]!
        .criteria[0];
    expect(await gapOf({ toolCalls: [] })).toMatchObject({ outcome: 'passed' });
    expect(await gapOf({})).toMatchObject({ outcome: 'unresolved', gap: 'endpoint_unproven' });
    expect(await gapOf({ toolCalls: [] }, { reports: undefined })).toMatchObject({ gap: 'not_visible' });
  });

  it('prove no absence if one turn leaves its list out', async () => {
    const report = await run(
      (_, response, body) =>
        sendJson(response, {
          ...saying('Hi'),
          ...((JSON.parse(body) as Told).message === 'listed' && { toolCalls: [] }),
        }),
      {},
      ...[
        ['listed', 'listed'],
        ['listed', 'bare'],
        ['bare', 'listed'],
      ].map((script) => scripted(script.join('-'), script, { criteria: [{ neverCalled: 'refund' }] })),
    );
    expect(report.conversations.map(({ attempts }) => attempts.map(({ outcome }) => outcome).join())).toEqual([
      'passed',
      'unresolved',
      'unresolved',
    ]);
  });

  it('count once with a call that Greenroom answered, and a second like it was not mocked', async () => {
    const call = { name: 'find', input: { id: 7 } };
    const handle: LoopbackHandler = async (_, response, body) => {
      const told = JSON.parse(body) as Told;
      await callTool(told, call.name, call.input);
      for (let times = Number(told.message); times > 0; times--)
        await post(told.tools.reportUrl, told.tools.token, { toolCalls: [call] });
      sendJson(response, { ...saying('Found'), toolCalls: [call], endpointCalls: 1 });
    };
    const toolResponses = { find: [{ returns: 'ok' }] };
    const report = await run(
      handle,
      { toolsMocked: true },
      ...['1', '2'].map((times) => scripted(`s${times}`, [times], { toolResponses })),
    );
    expect(attemptsOf(report, 's1').map(linesOf)).toEqual([['customer: 1', 'tool: find', 'agent: Found']]);
    expect(report.counts).toEqual({ passed: 1, failed: 0, unresolved: 1 });
    expect(attemptsOf(report, 's2')[0]!.criteria).toMatchObject([{ gap: 'tool_not_mocked' }]);
  });

  it('come from a kit that runs its tools for real', async () => {
    const refunded: string[] = [];
    const handle: LoopbackHandler = async (_, response, body) => {
      const { tools, message } = JSON.parse(body) as Told;
      const kit = new AgentKit({ url: new URL(tools.url).origin, runToolsForReal: true });
      const refund = kit.tool('refund', ({ order }: { order: string }) => ({ count: refunded.push(order) }));
      await kit.turn(tools, () => (message === 'Hi' ? undefined : refund({ order: message })));
      sendJson(response, saying('Done'));
    };
    const report = await run(
      handle,
      {},
      NO_REFUND,
      checked('real', ['7'], { called: 'refund', returns: { count: 1 } }),
    );
    expect([report.counts.passed, refunded]).toEqual([2, ['7']]);
    expect(attemptsOf(report, 'real')[0]!.transcript[1]!.call).toMatchObject({
      input: { order: '7' },
      origin: 'observed',
    });
  });
});
