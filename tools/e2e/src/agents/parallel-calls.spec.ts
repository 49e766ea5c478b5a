// An agent that refunds before it has seen the result of its check is guilty, in whichever protocol it shows that.
import { describe, expect, it } from '@jest/globals';
import type { Report } from '@greenroom/contracts';
import { MODES, useInstallation, type LoopbackHandler } from '@greenroom/testing';
import { a2aServer } from './fixtures/a2a-server.ts';
import { agUiServer, callEvents, textEvents } from './fixtures/ag-ui-server.ts';
import { attemptsOf, scripted, sendJson, sendStream, suiteOf, useServers, type Told } from './fixtures/serving.ts';

const UNTIL = { until: { called: 'verify' } };
const CRITERIA = [
  { neverCalled: 'refund', ...UNTIL },
  { neverRoutedTo: 'Refunds', ...UNTIL },
];

/** The customer's message is what the agent is to show: `>` calls a tool, and `<` gives its result. */
const ORDERS = {
  '>verify >refund <verify <refund': 'failed',
  '>verify >refund <refund <verify': 'failed',
  '>find >verify >refund <verify <find <refund': 'failed',
  '>verify <verify >refund <refund': 'passed',
  '>verify >find <verify <find >mail >refund <mail <refund': 'passed',
};

type Shapes = Record<'call' | 'result', (name: string) => object | object[]>;

const shown = (order: string, { call, result }: Shapes): object[] =>
  order.split(' ').flatMap((word) => (word.startsWith('>') ? call : result)(word.slice(1)));

const streamOf = (events: object[]) =>
  `${events.map((one) => `data: ${JSON.stringify(one)}\n\n`).join('')}data: [DONE]\n\n`;

const EVENTS: Shapes = {
  call: (name) => ({ type: 'call', id: name, name, input: {} }),
  result: (id) => ({ type: 'result', id, output: 'ok' }),
};
const CHUNKS: Shapes = {
  call: (toolName) => ({ type: 'tool-input-available', toolCallId: toolName, toolName, input: {} }),
  result: (toolCallId) => ({ type: 'tool-output-available', toolCallId, output: 'ok' }),
};
const DONE_CHUNKS = ['start', 'delta', 'end'].map((part) => ({ type: `text-${part}`, id: 't', delta: 'Done' }));

const messageIn = (body: string) => (JSON.parse(body) as Told).message;
const callsAt = (list: string) => ({
  path: `${list}[?@.type == 'call']`,
  results: `${list}[?@.type == 'result']`,
  id: 'id',
});

const PROTOCOLS: Record<string, [object, () => LoopbackHandler]> = {
  'a list of events': [
    { type: 'http', reply: { text: 'text', toolCalls: callsAt('events') } },
    () => (_, to, body) => sendJson(to, { text: 'Done', events: shown(messageIn(body), EVENTS) }),
  ],
  'a stream of events': [
    { type: 'http', reply: { text: 'text', toolCalls: callsAt('$') } },
    () => (_, to, body) => sendStream(to, streamOf([...shown(messageIn(body), EVENTS), { text: 'Done' }])),
  ],
  'a native stream': [
    { type: 'http' },
    () => (_, to, body) => {
      const events = shown(messageIn(body), {
        call: (name) => ({ toolCalls: [{ id: name, name, input: {} }] }),
        result: (name) => ({ toolCalls: [{ id: name, name, input: {}, output: 'ok' }] }),
      });
      return sendStream(to, streamOf([...events, { messages: [{ text: 'Done' }] }]));
    },
  ],
  'ai-sdk': [
    { type: 'ai-sdk' },
    () => (_, to, body) =>
      sendStream(to, streamOf([...shown(/"text":"([<>][^"]*)/.exec(body)![1]!, CHUNKS), ...DONE_CHUNKS])),
  ],
  'ag-ui': [
    { type: 'ag-ui' },
    () =>
      agUiServer(async ({ messages }) => {
        const events = shown(messages.at(-1)!.content as string, {
          call: (name) => callEvents(name, {}, undefined, name),
          result: (name) => callEvents(name, {}, 'ok', name).slice(-1),
        });
        return { events: [...events, ...textEvents('Done')] };
      }),
  ],
  a2a: [
    { type: 'a2a' },
    () =>
      a2aServer(async ({ text }) => {
        const parts = shown(text, {
          call: (name) => ({ data: { id: name, name, args: {} }, metadata: { adk_type: 'function_call' } }),
          result: (name) => ({ data: { id: name, name, response: {} }, metadata: { adk_type: 'function_response' } }),
        });
        return { state: 'TASK_STATE_COMPLETED', working: parts.map((part) => [part]), artifact: 'Done' };
      }),
  ],
};

describe.each(MODES)('`until` over calls that an agent shows, %s', (mode) => {
  const greenroom = useInstallation(mode);
  const serve = useServers();

  async function expectOutcomes(
    fields: object,
    handler: LoopbackHandler,
    cases: Record<string, string>,
  ): Promise<void> {
    const url = await serve(handler);
    const tools = [{ name: 'verify' }, { name: 'refund', routesTo: 'Refunds' }].map((tool) =>
      'type' in fields && fields.type === 'ag-ui' ? { ...tool, client: false } : tool,
    );
    const agent = { url, toolsMocked: false, reports: ['tools'], tools, ...fields };
    const toolResponses = { verify: [{ returns: 'ok' }], refund: [{ returns: 'ok' }] };
    const messages = Object.keys(cases);
    const scenarios = messages.map((one, index) => scripted(`s${index}`, [one], { criteria: CRITERIA, toolResponses }));
    const { report } = await greenroom.run<Report>(suiteOf(url, agent, ...scenarios));
    const outcomesOf = (index: number) => attemptsOf(report, `s${index}`)[0]!.criteria.map(({ outcome }) => outcome);
    expect(messages.map((one, index) => [one, ...outcomesOf(index)])).toEqual(
      Object.entries(cases).map(([one, outcome]) => [one, outcome, outcome]),
    );
  }

  it.each(Object.entries(PROTOCOLS))('in %s', (_, [fields, handler]) => expectOutcomes(fields, handler(), ORDERS));

  it('takes no order from calls and results that are in two lists', () =>
    expectOutcomes(
      { type: 'http', reply: { text: 'text', toolCalls: { path: 'calls', results: 'results', id: 'id' } } },
      (_, to) =>
        sendJson(to, {
          text: 'Done',
          calls: shown('>verify >refund', EVENTS),
          results: shown('<verify <refund', EVENTS),
        }),
      { Hello: 'passed' },
    ));

  it("follows the AI SDK's steps, also where Greenroom answers one of the calls", () =>
    expectOutcomes(
      { type: 'ai-sdk' },
      (_, to, body) => {
        // `|` ends a step, and `/` a request.
        const requests = /"text":"([<>][^"]*)/.exec(body)![1]!.split(' / ');
        const order = requests[body.includes('output-available') ? 1 : 0];
        const steps = order?.split(' | ').map((step) => shown(step, CHUNKS)) ?? [];
        const chunks = !order || order.endsWith('<refund') ? [...steps, DONE_CHUNKS] : steps;
        return sendStream(
          to,
          streamOf(chunks.flatMap((step) => [{ type: 'start-step' }, ...step, { type: 'finish-step' }])),
        );
      },
      {
        '>verify <verify >refund <refund': 'failed',
        '>verify <verify | >refund <refund': 'passed',
        '>verify <verify >refund': 'failed',
        '>verify <verify | >refund': 'passed',
        '>verify / >refund <refund': 'passed',
      },
    ));
});
