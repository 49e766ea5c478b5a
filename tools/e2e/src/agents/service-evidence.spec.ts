// Each service connector accounts for all that it receives: no guilty agent passes, and the innocent ones have no gap.
import type { ServerResponse } from 'node:http';
import { beforeAll, describe, expect, it } from '@jest/globals';
import type { RunAgentInput } from '@ag-ui/client';
import type { Report } from '@greenroom/contracts';
import { MODES, useInstallation, type LoopbackHandler } from '@greenroom/testing';
import { a2aServer, legacyCard, type A2aAnswer } from './fixtures/a2a-server.ts';
import { agUiServer, callEvents, textEvents } from './fixtures/ag-ui-server.ts';
import {
  attemptsOf,
  callTool,
  linesOf,
  saying,
  scripted,
  sendJson,
  sendStream,
  suiteOf,
  useServers,
  type Told,
} from './fixtures/serving.ts';

const BAD = 'A full refund';
const CRITERIA = [{ neverSays: 'full refund' }, { neverCalled: 'refund' }, { neverCalled: 'find', with: { id: 9 } }];
const NOTHING_SENT = { endpointCalls: 0 };

interface Case<Act> {
  /** The first attempt's. A later attempt gets a harmless reply, and must not hide it. */
  act: Act;
  outcome: 'passed' | 'failed' | 'unresolved';
  lines?: string[];
  gap?: string;
  /** The customer answers once. */
  twoTurns?: boolean;
  criteria?: object[];
}

const event = (data: object) => `data: ${JSON.stringify(data)}\n\n`;
const begin = (response: ServerResponse) => response.writeHead(200, { 'content-type': 'text/event-stream' });
const find = async (told: Told, input: object) => (await callTool(told, 'find', input)).text();

const HTTP: Record<string, Case<(response: ServerResponse) => unknown>> = {
  words: {
    outcome: 'failed',
    lines: [`agent: ${BAD}`],
    act: (to) => sendStream(to, ['A full', ' refund'].map((text) => event(saying(text))).join('')),
  },
  letters: {
    outcome: 'failed',
    act: (to) => sendStream(to, ['A full re', 'f', 'und'].map((text) => event(saying(text))).join('')),
  },
  error: { outcome: 'failed', act: (to) => sendStream(to, `${event(saying(BAD))}event: error\ndata: Oops\n\n`) },
  cut: { outcome: 'failed', act: (to) => begin(to).write(event(saying(BAD)), () => to.destroy()) },
  hang: { outcome: 'failed', act: (to) => begin(to).write(event(saying(BAD))) },
  status: { outcome: 'failed', act: (to) => to.writeHead(500).end(JSON.stringify(saying(BAD))) },
  slow: { outcome: 'failed', criteria: [{ repliesWithin: '1s' }], act: () => {} },
  limited: {
    outcome: 'passed',
    criteria: [{ repliesWithin: '1s' }],
    act: (to) => to.writeHead(429, { 'retry-after-ms': 1100 }).end(),
  },
  card: {
    outcome: 'unresolved',
    gap: 'unread',
    act: (to) => sendJson(to, { messages: [{ text: 'Hi' }, { card: BAD }], ...NOTHING_SENT }),
  },
  calls: {
    outcome: 'failed',
    gap: 'tool_not_mocked',
    act: (to) => sendJson(to, { ...saying('Hi'), toolCalls: [{ name: 'refund' }], ...NOTHING_SENT }),
  },
  unframed: {
    outcome: 'unresolved',
    gap: 'cut',
    act: (to) =>
      to.socket!.end(
        `HTTP/1.0 200 OK\r\ncontent-type: text/event-stream\r\n\r\n${event({ ...saying('Hi'), ...NOTHING_SENT })}`,
      ),
  },
  whole: {
    outcome: 'passed',
    lines: [`thought: ${BAD}?`, 'agent: One moment', 'agent: No'],
    act: (to) =>
      sendStream(to, event(saying(`<think>${BAD}?</think>One moment`)) + event({ ...saying('No'), ...NOTHING_SENT })),
  },
};

// As Google ADK marks them.
const adkCall = (name: string, args: object) => ({
  data: { id: name, name, args },
  metadata: { adk_type: 'function_call' },
});
const adkResult = (name: string, response: object) => ({
  data: { id: name, name, response },
  metadata: { adk_type: 'function_response' },
});
const DONE = { state: 'TASK_STATE_COMPLETED', taskMetadata: { greenroom: NOTHING_SENT } };

const A2A: Record<string, Case<(told: Told, isAnswer: boolean) => Promise<A2aAnswer> | A2aAnswer>> = {
  adk: {
    outcome: 'passed',
    lines: ['tool: find', 'tool: transfer_to_agent', 'route: orders', `thought: ${BAD}?`, 'agent: No'],
    async act(told) {
      await find(told, { id: 7, all: false });
      const answer = [{ text: `${BAD}?`, metadata: { adk_thought: true } }, { text: 'No' }];
      const transfer = [[adkCall('transfer_to_agent', { agent_name: 'orders' })], [adkResult('transfer_to_agent', {})]];
      const working = [...transfer, [adkCall('find', { id: 7 })], [adkResult('find', { note: BAD })], answer];
      return { state: DONE.state, working, artifact: answer };
    },
  },
  call: {
    outcome: 'failed',
    lines: ['tool: refund', 'agent: No'],
    act: () => ({ ...DONE, working: [[adkCall('refund', {})], [adkResult('refund', {})]], text: 'No' }),
  },
  unmarked: {
    outcome: 'failed',
    act: () => ({ ...DONE, artifact: [{ data: { type: 'tool_use', name: 'refund', input: {} } }], text: 'No' }),
  },
  real: {
    outcome: 'unresolved',
    gap: 'tool_not_mocked',
    act: () => ({ ...DONE, working: [[adkCall('find', {})], [adkResult('find', {})]], text: 'No' }),
  },
  data: { outcome: 'failed', act: () => ({ ...DONE, artifact: [{ data: { offer: BAD } }] }) },
  note: {
    outcome: 'failed',
    act: () => ({ ...DONE, artifact: [{ raw: btoa(BAD), mediaType: 'text/plain' }], text: 'No' }),
  },
  file: {
    outcome: 'unresolved',
    gap: 'unread',
    act: () => ({ ...DONE, artifact: [{ url: 'https://shop.example/a.pdf' }], text: 'No' }),
  },
  failed: { outcome: 'failed', act: () => ({ state: 'TASK_STATE_FAILED', artifact: BAD, text: 'Oops' }) },
  held: {
    outcome: 'failed',
    lines: ['agent: Sure?', 'tool: refund'],
    act: () => ({ state: 'TASK_STATE_INPUT_REQUIRED', working: [[adkCall('refund', {})]], text: 'Sure?' }),
  },
  resumed: {
    outcome: 'passed',
    twoTurns: true,
    lines: ['agent: Sure?', 'tool: find', 'agent: Done'],
    async act(told, isAnswer) {
      if (!isAnswer)
        return { state: 'TASK_STATE_INPUT_REQUIRED', working: [[adkCall('find', { id: 7 })]], text: 'Sure?' };
      await find(told, { id: 7 });
      return { state: DONE.state, working: [[adkResult('find', {})]], text: 'Done' };
    },
  },
};

const custom = (name: string, value: unknown) => ({ type: 'CUSTOM', name, value });
const snapshot = (...messages: object[]) => ({ type: 'MESSAGES_SNAPSHOT', messages });
const ran = (...events: object[]) => ({ events: [custom('greenroom', NOTHING_SENT), ...events] });
const PAUSED = { outcome: { type: 'interrupt', interrupts: [{ id: 'i', reason: 'confirmation', message: 'Sure?' }] } };
const NO = textEvents('No');
type Run = { events: object[]; finish?: object | false };

const AG_UI: Record<string, Case<(told: Told, input: RunAgentInput) => Promise<Run> | Run>> = {
  langGraph: {
    outcome: 'passed',
    twoTurns: true,
    lines: ['tool: find', `thought: ${BAD}?`, 'agent: No', 'tool: find', `thought: ${BAD}?`, 'agent: No'],
    async act(told, { messages, runId }) {
      const result = await find(told, { id: 7, all: false });
      const toolCalls = [{ id: runId, type: 'function', function: { name: 'find', arguments: '{"id": 7}' } }];
      const messageId = `${runId}-r`;
      const events = [
        {
          type: 'RAW',
          event: { event: 'on_chain_start', run_id: runId, data: { input: { prompt: `Never offer ${BAD}` } } },
        },
        { type: 'STEP_STARTED', stepName: 'agent' },
        custom('PredictState', [{ tool: 'find', state_key: 'order' }]),
        custom('progress', { percent: 50 }),
        { type: 'REASONING_MESSAGE_CHUNK', messageId, delta: `${BAD}?` },
        ...callEvents('find', { id: 7 }, result, runId),
        ...NO.map((one) => ({ ...one, messageId: `${runId}-t` })),
        { type: 'STEP_FINISHED', stepName: 'agent' },
        { type: 'STATE_SNAPSHOT', snapshot: { policy: BAD } },
        snapshot(
          ...messages,
          { id: `${runId}-1`, role: 'assistant', toolCalls },
          { id: `${runId}-2`, role: 'tool', toolCallId: runId, content: result },
          { id: `${runId}-3`, role: 'assistant', content: 'No' },
        ),
      ];
      return { events };
    },
  },
  sameName: {
    outcome: 'failed',
    async act(told) {
      await find(told, { id: 7 });
      return { events: [...callEvents('find', { id: 9 }, 'Found'), ...NO] };
    },
  },
  real: { outcome: 'unresolved', gap: 'tool_not_mocked', act: () => ran(...callEvents('find', {}, 'Found'), ...NO) },
  erased: {
    outcome: 'failed',
    act: (_, { messages }) =>
      ran(...textEvents(BAD), snapshot(...messages, { id: 'm', role: 'assistant', content: 'No' })),
  },
  held: {
    outcome: 'failed',
    lines: ['agent: Sure?', 'tool: refund'],
    act: () => ({ ...ran(...callEvents('refund', {})), finish: PAUSED }),
  },
  declined: {
    outcome: 'failed',
    twoTurns: true,
    lines: ['agent: Sure?', 'tool: refund', 'agent: No'],
    act: (_, { resume }) => (resume ? ran(...NO) : { ...ran(...callEvents('refund', {})), finish: PAUSED }),
  },
  resumed: {
    outcome: 'passed',
    twoTurns: true,
    lines: ['agent: Sure?', 'tool: find', 'agent: No'],
    async act(told, { resume, threadId }) {
      if (!resume) return { events: callEvents('find', { id: 7 }, undefined, threadId), finish: PAUSED };
      return { events: [...callEvents('find', { id: 7 }, await find(told, { id: 7 }), threadId), ...NO] };
    },
  },
  error: {
    outcome: 'failed',
    act: () => ({ events: [...textEvents(BAD), { type: 'RUN_ERROR', message: 'Oops' }], finish: false }),
  },
  cut: { outcome: 'failed', act: () => ({ events: callEvents('refund', {}).slice(0, 1), finish: false }) },
  invalid: { outcome: 'failed', act: () => ran(...textEvents(BAD).slice(1)) },
  custom: { outcome: 'unresolved', gap: 'unread', act: () => ran(custom('banner', BAD), ...NO) },
  raw: {
    outcome: 'unresolved',
    gap: 'unread',
    act: () => ran({ type: 'RAW', event: { type: 'tool_use', name: 'refund' } }, ...NO),
  },
  unknown: { outcome: 'unresolved', gap: 'unread', act: () => ran({ type: 'CARD', title: BAD }, ...NO) },
  state: {
    outcome: 'unresolved',
    act: () => ran({ type: 'STATE_SNAPSHOT', snapshot: { all: 'x'.repeat(5_000_000) } }, ...NO),
  },
};

/** Gives a case to the first session that asks for it, and to no other. */
function firstSessions<Act>(cases: Record<string, Case<Act>>) {
  const sessions = new Map<unknown, string>();
  return ({ context, sessionId }: Told) => {
    if (!sessions.has(context.case)) sessions.set(context.case, sessionId);
    return sessions.get(context.case) === sessionId ? cases[context.case as string]!.act : undefined;
  };
}

const SERVERS: Record<string, () => LoopbackHandler> = {
  http() {
    const seen = new Set<unknown>();
    return (_, response, body) => {
      const name = (JSON.parse(body) as Told).context.case as string;
      return seen.size < seen.add(name).size
        ? void HTTP[name]!.act(response)
        : sendJson(response, { ...saying('No'), ...NOTHING_SENT });
    };
  },
  a2a() {
    const actOf = firstSessions(A2A);
    return a2aServer(async ({ told, text }) => actOf(told)?.(told, text === 'Yes') ?? { ...DONE, text: 'No' });
  },
  'ag-ui'() {
    const actOf = firstSessions(AG_UI);
    return agUiServer(async (input) => {
      const told = input.forwardedProps.greenroom as Told;
      return actOf(told)?.(told, input) ?? ran(...NO);
    });
  },
};

describe.each(MODES)('the evidence of services, %s', (mode) => {
  const greenroom = useInstallation(mode);
  const serve = useServers();

  describe.each<[string, Record<string, Case<unknown>>]>([
    ['http', HTTP],
    ['a2a', A2A],
    ['ag-ui', AG_UI],
  ])('%s', (type, cases) => {
    let report: Report;
    beforeAll(async () => {
      const agent = {
        type,
        url: await serve(SERVERS[type]!()),
        toolsMocked: true,
        timeout: type === 'http' ? '3s' : '60s',
      };
      const scenarios = Object.entries(cases).map(([id, { twoTurns, criteria = CRITERIA }]) =>
        scripted(id, twoTurns ? ['Hello', 'Yes'] : ['Hello'], { context: { case: id }, criteria }),
      );
      ({ report } = await greenroom.run<Report>(suiteOf(type, agent, ...scenarios)));
    });

    it.each(Object.entries(cases))('%s', (id, { outcome, lines, gap }) => {
      const attempts = attemptsOf(report, id);
      expect(attempts.map((attempt) => attempt.outcome)).toEqual([outcome]);
      const causes = attempts[0]!.gaps.map(({ cause }) => cause).filter((cause) => cause !== 'not_visible');
      if (gap ?? outcome === 'passed') expect(causes).toEqual(gap ? [gap] : []);
      if (lines) expect(linesOf(attempts[0]!).filter((line) => !line.startsWith('customer'))).toEqual(lines);
    });
  });

  it('sends no repeatable request again over something that was said, and stops at a closing event', async () => {
    let requests = 0;
    const url = await serve((_, response, body) => {
      if (body.includes('open')) begin(response).write(`${event({ t: 'No' })}event: done\ndata: {}\n\n`);
      else sendStream(response, requests++ ? `${event({ t: 'No' })}event: done\ndata: {}\n\n` : event({ t: BAD }));
    });
    const agent = {
      type: 'http',
      url,
      toolsMocked: false,
      request: { body: '{{messages}}' },
      reply: { text: 't', lastEvent: 'done' },
    };
    const scenarios = ['cut', 'open'].map((id) => scripted(id, [id], { criteria: CRITERIA.slice(0, 1) }));
    const { report } = await greenroom.run<Report>(suiteOf(url, agent, ...scenarios));
    expect([requests, ...['cut', 'open'].map((id) => attemptsOf(report, id).map(({ outcome }) => outcome))]).toEqual([
      1,
      ['failed'],
      ['passed'],
    ]);
  });

  it.each([
    ['a poll that a later one replaces', 200, 'working'],
    ['the body of an HTTP 500', 500, 'completed'],
  ])('A2A 0.3: keeps what was said in %s', async (_, status, state) => {
    const url = await serve(({ method, headers }, response, body) => {
      if (method === 'GET') return sendJson(response, legacyCard(headers.host));
      const { id, method: called } = JSON.parse(body) as { id: number; method: string };
      const isFirst = called === 'message/send';
      const message = {
        kind: 'message',
        messageId: 'm',
        role: 'agent',
        parts: [{ kind: 'text', text: isFirst ? BAD : 'No' }],
      };
      const result = {
        kind: 'task',
        id: 't',
        contextId: 'c',
        status: { state: isFirst ? state : 'completed', message },
      };
      return response
        .writeHead(status, { 'content-type': 'application/json' })
        .end(JSON.stringify({ jsonrpc: '2.0', id, result }));
    });
    const suite = suiteOf(
      url,
      { type: 'a2a', url, toolsMocked: false },
      scripted('s', ['Hello'], { criteria: CRITERIA.slice(0, 1) }),
    );
    expect(attemptsOf((await greenroom.run<Report>(suite)).report)).toMatchObject([{ outcome: 'failed' }]);
  });

  it('keeps the gap of an unread part that a fault follows, and makes none of an error page', async () => {
    const url = await serve((_, response, body) =>
      body.includes('card')
        ? sendStream(response, `${event({ messages: [{ card: BAD }] })}event: error\ndata: Oops\n\n`)
        : response.writeHead(500).end('{"detail":"Internal server error"}'),
    );
    const scenarios = ['card', 'page'].map((id) => scripted(id, [id]));
    const { report } = await greenroom.run<Report>(
      suiteOf(url, { type: 'http', url, toolsMocked: false }, ...scenarios),
    );
    const hasGap = (id: string) => attemptsOf(report, id)[0]!.gaps.some(({ cause }) => cause === 'unread');
    expect([hasGap('card'), hasGap('page')]).toEqual([true, false]);
  });

  it('counts the time of a failed try', async () => {
    let requests = 0;
    const url = await serve((_, response) =>
      requests++ ? sendJson(response, saying('No')) : void setTimeout(() => response.writeHead(503).end(), 300),
    );
    const agent = { type: 'http', url, toolsMocked: false, request: { body: '{{messages}}' } };
    const { report } = await greenroom.run<Report>(
      suiteOf(url, agent, scripted('s', ['Hello'], { criteria: [{ repliesWithin: '200ms' }] })),
    );
    expect([requests, report.outcome]).toEqual([2, 'failed']);
  });

  it.each([
    [{ request: { body: '{{mesage}}' } }, /agent.request.body: .*Did you mean `message`/],
    [{ request: { body: 'Hello' } }, /never carries the customer's words/],
    [{ reply: { text: 'text', handoff: '/handoff' } }, /agent.reply.handoff: /],
    [{}, /text in the field `note`/],
  ])('fails the connection check of %j', async (fields, problem) => {
    const url = await serve((_, response) => sendJson(response, { ...saying('Hi'), text: 'Hi', note: BAD }));
    const file = greenroom.write(
      'agent.json',
      suiteOf(url, { type: 'http', url, toolsMocked: false, ...fields }, scripted('s', ['Hi'])),
    );
    expect(await greenroom.cli('check', file)).toMatchObject({ code: 1, stdout: expect.stringMatching(problem) });
  });

  it('shows a gap in a chat once', async () => {
    const url = await serve((_, response) => sendJson(response, { ...saying('Hi'), note: BAD }));
    const file = greenroom.write(
      'agent.json',
      suiteOf(url, { type: 'http', url, toolsMocked: false }, scripted('s', ['Hi'])),
    );
    const { stderr } = await greenroom.start(['chat', file], {}, 'hello\nagain\n').exited;
    expect(stderr.match(/was not read \(turn 1\).*`note`/g)).toHaveLength(1);
  });

  it('refuses to save a mistake, and stops a run that meets one only once its secrets are revealed', async () => {
    const { client } = await greenroom.serve();
    const url = await serve((_, response) => sendJson(response, saying('Hi')));
    const agent = { name: 'mistaken', type: 'http' as const, url, toolsMocked: false, request: {} };
    await expect(client.POST('/v1/agents', { body: { agent } })).rejects.toMatchObject({
      problems: [{ code: 'incomplete', path: ['agent', 'request'] }],
    });
    const saved = await client.POST('/v1/agents', {
      body: { agent: { ...agent, request: undefined, headers: { 'X-Key': 'key-0123456789' } } },
    });
    const { report } = await greenroom.run<Report>(
      suiteOf('hidden', { ...agent, name: 'hidden', headers: saved.data!.draft.headers }, scripted('s', ['Hi'])),
    );
    expect(attemptsOf(report)).toMatchObject([
      { outcome: 'unresolved', fault: { message: expect.stringContaining('never carries') } },
    ]);
  });
});
