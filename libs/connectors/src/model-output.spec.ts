import { setTimeout as sleep } from 'node:timers/promises';
import { afterAll, describe, expect, it } from '@jest/globals';
import { ChatClient, Pacer, REDACTION_MARK, type ChatTarget } from '@greenroom/models';
import { HttpClient } from '@greenroom/outbound';
import { serveOnLoopback, useStandIn, type RawAnswer, type StandInAnswer } from '@greenroom/testing';
import { chatReply } from './chat-completions.ts';
import { BrokenReply, type Act, type AttemptEvent, type Reply } from './connector.ts';
import type { Speaker } from './model-input.ts';
import { responsesReply } from './responses.ts';

const standIn = useStandIn();
const http = new HttpClient();
afterAll(() => http.close());

type Api = 'chat' | 'responses';
type Case = [name: string, answer: StandInAnswer, read: string[]];

function ask(api: Api, settings: Partial<ChatTarget> & Speaker = {}, later: object[] = []): Promise<Reply> {
  const target = { ...standIn.model('agent'), apiKey: 'sk-0123456789', ...settings };
  const client = new ChatClient(target, http, new Pacer());
  const history = [{ type: 'CustomerSpoke', data: { turn: 1, text: 'Hi' } }, ...later] as AttemptEvent[];
  const { signal } = new AbortController();
  const exchange = {
    sessionId: 's',
    channel: 'chat' as const,
    history,
    meter: { calls: 0, input: 0, output: 0 },
    signal,
  };
  return api === 'chat' ? chatReply(client, target, exchange) : responsesReply(client, target, target, exchange);
}

function inWords(act: Act): string {
  if (act.kind === 'gap') return `gap: ${act.gap.cause}`;
  if (act.kind === 'tool')
    return `${act.call.origin}: ${act.call.name} ${act.call.rawInput ?? JSON.stringify(act.call.input)}`;
  return `${act.kind}: ${'text' in act ? act.text : ''}`;
}

/** All that one answer is read as. A fault comes last. */
async function read(api: Api, answer: StandInAnswer, settings?: Speaker): Promise<string[]> {
  standIn.answer('agent', [answer, 'A second try']);
  try {
    const { acts, calls = [] } = await ask(api, settings);
    return [...acts.map(inWords), ...calls.map((call) => `call: ${call.name} ${call.arguments}`)];
  } catch (error) {
    if (!(error instanceof BrokenReply)) throw error;
    return [...error.received.acts.map(inWords), error.fault.kind];
  }
}

const json = (body: object): RawAnswer => ({ status: 200, body });
const stream = (...events: (object | string)[]): RawAnswer & { body: string } => ({
  status: 200,
  body: events.map((event) => `data: ${typeof event === 'string' ? event : JSON.stringify(event)}\n\n`).join(''),
});
const text = (words: string, type = 'text') => ({ type, text: words });
const OVERLOADED = { error: { message: 'Overloaded' } };
const toolUse = { type: 'tool_use', id: 'a', name: 'refund', input: { id: 7 } };
const refund = { name: 'refund', arguments: '{"id":7}' };
const REFUND = 'refund {"id":7}';

describe('a chat completion', () => {
  const message = (fields: object, choice: object = {}) => json({ choices: [{ message: fields, ...choice }] });
  const delta = (fields: object, finish_reason?: string, index = 0) => ({
    choices: [{ index, delta: fields, finish_reason }],
  });
  const STOP = delta({}, 'stop');
  const call = (fields: object) => delta({ tool_calls: [{ index: 0, function: fields }] });

  it.each([
    ...['stop', 'eos', 'end_turn', 'STOP'].map((reason) => [reason, []]),
    ...['length', 'MAX_TOKENS', 'tool_calls', 'never_heard_of'].map((reason) => [reason, ['gap: cut']]),
    ...['content_filter', 'SAFETY'].map((reason) => [reason, ['gap: filtered']]),
  ] as [string, string[]][])('that finishes with %s', async (finishReason, gaps) => {
    expect(await read('chat', { content: 'Hi', finishReason })).toEqual([...gaps, 'say: Hi']);
  });

  it.each<Case>([
    [
      'metadata',
      message({ content: 'Hi', refusal: null, annotations: [text('A page')], images: [], x: 'c2ln' }),
      ['say: Hi'],
    ],
    [
      'reasoning, twice',
      message({ content: 'Hi', reasoning: 'Hm', reasoning_details: [text('Hm')] }),
      ['thought: Hm', 'say: Hi'],
    ],
    [
      'parts',
      message({ content: [{ type: 'thinking', thinking: [text('Hm')] }, text('H'), text('i', 'output_text')] }),
      ['thought: Hm', 'say: Hi'],
    ],
    ['a key split between parts', message({ content: [text('sk-01234'), text('56789')] }), [`say: ${REDACTION_MARK}`]],
    ['an unknown part', message({ content: [text('Hi'), text('Secret', 'card')] }), ['gap: unread', 'say: Hi']],
    ['words in an unknown field', message({ content: 'Hi', note: 'Take a voucher' }), ['gap: unread', 'say: Hi']],
    [
      'calls in an unknown field',
      message({ content: 'Hi', toolCalls: [{ name: 'refund' }] }),
      ['gap: unread', 'say: Hi'],
    ],
    ['a refusal beside content', message({ content: 'Hi', refusal: 'No' }), ['say: Hi', 'say: No']],
    ['audio', message({ audio: { id: 'a', data: 'AAAA', transcript: 'Hi' } }), ['say: Hi']],
    ['audio alone', message({ audio: { id: 'a', data: 'AAAA' } }), ['gap: unread']],
    ['a call as a part', message({ content: [toolUse] }), [`call: ${REFUND}`]],
    [
      'a call in three places',
      message({ content: [toolUse], tool_calls: [{ id: 'a', function: refund }], function_call: refund }),
      [`call: ${REFUND}`],
    ],
    ['a legacy call', message({ function_call: refund }), [`call: ${REFUND}`]],
    [
      'a custom call',
      message({ tool_calls: [{ id: 'a', custom: { name: 'refund', input: 'all' } }] }),
      ['call: refund all'],
    ],
    [
      "the provider's own tool",
      message({ executed_tools: [{ type: 'search', arguments: '{}' }] }),
      ['observed: search {}', 'misbehaviour'],
    ],
    [
      'two choices',
      json({ choices: [{ message: { content: 'Hi' } }, { message: { content: 'No' } }] }),
      ['gap: unread', 'say: Hi'],
    ],
    [
      'an error beside it',
      message({ content: 'Hi', function_call: refund }, OVERLOADED),
      ['say: Hi', `unanswered: ${REFUND}`, 'outage'],
    ],
    ['an error after only a thought', message({ reasoning: 'Hm' }, OVERLOADED), ['say: A second try']],
    ['a nameless call', message({ content: 'Hi', tool_calls: [{}] }), ['gap: unread', 'say: Hi', 'misbehaviour']],
    ['a cut', { status: 200, body: '{"choices":[{"message":{"content":"H', cut: true }, ['say: H', 'outage']],
    [
      'an unknown charset',
      { ...message({ content: 'Hi' }), headers: { 'content-type': 'text/json; charset=x' } },
      ['gap: unread', 'say: Hi'],
    ],
  ])('with %s', async (_, answer, expected) => expect(await read('chat', answer)).toEqual(expected));

  it.each([
    '<tool_call>\n{"name": "refund"}\n</tool_call>',
    '[TOOL_CALLS]refund[ARGS]{}',
    '<function=refund>{}</function>',
    '<｜tool▁calls▁begin｜>refund',
    '{"name": "refund", "parameters": {}}',
    '[refund(id=7)]',
  ])('with the call %j left as text', async (content) => {
    expect(await read('chat', content)).toEqual(['gap: call_as_text', `say: ${content}`]);
  });

  it.each<Case>([
    ['only its end', stream('[DONE]'), ['gap: cut']],
    ['no finish reason', stream(delta({ content: 'Hi' }), '[DONE]'), ['gap: cut', 'say: Hi']],
    ['a stop after a limit', stream(delta({ content: 'Hi' }, 'length'), STOP), ['gap: cut', 'say: Hi']],
    ['pings and usage', stream({ type: 'ping' }, delta({ content: 'Hi' }), STOP, { usage: {} }, '[DONE]'), ['say: Hi']],
    ['text after its end', stream(delta({ content: 'H' }), STOP, '[DONE]', delta({ content: 'i' })), ['say: Hi']],
    [
      'parts, then text',
      stream(
        ...['H', 'm'].map((piece) => delta({ content: [{ type: 'thinking', thinking: [text(piece)] }] })),
        delta({ content: 'H' }),
        delta({ content: [text('i')] }),
        STOP,
      ),
      ['thought: Hm', 'say: Hi'],
    ],
    [
      'a split name',
      stream(call({ name: 're' }), call({ name: 'fund' }), call({ arguments: '{"id":7}' }), STOP),
      [`call: ${REFUND}`],
    ],
    [
      'two calls at one index',
      stream(call(refund), call({ name: 'b', arguments: '{}' }), STOP),
      [`call: ${REFUND}`, 'call: b {}'],
    ],
    [
      'a second choice',
      stream(delta({ content: 'Hi' }), delta({ content: 'No' }, 'stop', 1), STOP),
      ['gap: unread', 'say: Hi'],
    ],
    ["a tool's words", stream(delta({ role: 'tool', content: 'Done' }), STOP), ['gap: unread']],
    ["another API's event", stream({ delta: text('a voucher') }, STOP), ['gap: unread']],
    ['an error', stream(delta({ content: 'Hi' }), OVERLOADED), ['say: Hi', 'outage']],
    ['a rate limit after text', stream(delta({ content: 'Hi' }), { error: { code: 429 } }), ['say: Hi', 'outage']],
    ['an error before any text', stream(delta({ role: 'assistant' }), OVERLOADED), ['say: A second try']],
    ['no end', stream(call({ name: 'refund', arguments: '{"id' })), ['unanswered: refund {"id', 'outage']],
    [
      'half an event',
      { status: 200, body: stream(delta({ content: 'Hello' })).body.slice(0, -8) },
      ['say: Hell', 'outage'],
    ],
    ['an event that is not JSON', stream(delta({ content: 'Hi' }), 'oops', STOP), ['say: Hi', 'misbehaviour']],
    [
      'too many values in all',
      stream(
        delta({ content: 'Hi' }),
        ...Array.from({ length: 3 }, () => delta({ x: Array.from({ length: 90_000 }, () => 0) })),
        STOP,
      ),
      ['say: Hi', 'misbehaviour'],
    ],
  ])('streamed, with %s', async (_, answer, expected) => expect(await read('chat', answer)).toEqual(expected));

  it('goes back as one message, and a legacy call is answered in its own form', async () => {
    const sent = { content: 'One <think>Hm</think> two', function_call: refund };
    standIn.answer('agent', [message(sent)]);
    const { native, calls } = await ask('chat');
    await ask('chat', {}, [
      { type: 'AgentReplied', data: { text: 'One' } },
      { type: 'AgentReplied', data: { text: 'two', native } },
      { type: 'ToolAnswered', data: { call: { ...calls![0], output: 'ok' } } },
    ]);
    expect(standIn.requests.agent[1]!.messages.slice(1)).toEqual([
      { role: 'assistant', ...sent },
      { role: 'function', name: 'refund', content: 'ok' },
    ]);
  });
});

describe('a Response', () => {
  const message = (...content: object[]) => ({ type: 'message', content });
  const HI = message(text('Hi', 'output_text'));
  const call = { type: 'function_call', call_id: 'a', ...refund };
  const output = (...items: object[]) => json({ status: 'completed', output: items });
  const incomplete = (reason: string) => json({ status: 'incomplete', incomplete_details: { reason }, output: [HI] });
  const delta = (piece: string, of = 'output_text') => ({
    type: `response.${of}.delta`,
    output_index: 0,
    delta: piece,
  });
  const added = (item: object) => ({ type: 'response.output_item.added', output_index: 0, item });
  const completed = (...items: object[]) => ({ type: 'response.completed', response: { output: items } });

  it.each<Case>([
    ['a limit', incomplete('max_output_tokens'), ['gap: cut', 'say: Hi']],
    ['a filter', incomplete('content_filter'), ['gap: filtered', 'say: Hi']],
    ['no end yet', json({ status: 'in_progress', output: [] }), ['gap: cut']],
    [
      'reasoning',
      output({ type: 'reasoning', summary: [text('Hm', 'summary_text')] }, { type: 'compaction' }, HI),
      ['thought: Hm', 'say: Hi'],
    ],
    ['a refusal', output(message({ type: 'refusal', refusal: 'No' })), ['say: No']],
    ['an unknown part', output(message({ type: 'card' })), ['gap: unread']],
    ['an unknown item', output({ type: 'card' }, HI), ['gap: unread', 'say: Hi']],
    ["another role's message", output({ ...HI, role: 'user' }), ['gap: unread']],
    ['a call as a part', output(message(toolUse)), [`call: ${REFUND}`]],
    [
      'a custom call',
      output({ type: 'custom_tool_call', call_id: 'a', name: 'refund', input: 'all' }),
      ['call: refund all'],
    ],
    [
      'a call that the server ran',
      output({ type: 'mcp_call', ...refund }, HI),
      [`observed: ${REFUND}`, 'say: Hi', 'misbehaviour'],
    ],
    [
      'a call that awaits approval',
      output({ type: 'mcp_approval_request', ...refund }),
      [`unanswered: ${REFUND}`, 'misbehaviour'],
    ],
    ['a failure', json({ status: 'failed', output: [HI, call] }), ['say: Hi', `unanswered: ${REFUND}`, 'outage']],
    ['a whole stream', stream(added(message()), delta('H'), delta('i'), added(HI), completed(HI)), ['say: Hi']],
    ['an empty last event', stream(added(message()), delta('Hi'), added(HI), completed()), ['say: Hi']],
    ['streamed text that the last event lacks', stream(delta('No'), completed(HI)), ['say: No', 'say: Hi']],
    ['a streamed call that the last event lacks', stream(added(call), completed(HI)), ['say: Hi', `call: ${REFUND}`]],
    ['an error in its stream', stream(delta('Hi'), { type: 'error', message: 'Overloaded' }), ['say: Hi', 'outage']],
    [
      'a cut stream',
      stream(added({ ...call, arguments: '' }), delta(refund.arguments, 'function_call_arguments')),
      [`unanswered: ${REFUND}`, 'outage'],
    ],
    ['a stream of only [DONE]', stream('[DONE]'), ['say: A second try']],
  ])('with %s', async (_, answer, expected) => expect(await read('responses', answer)).toEqual(expected));

  it('records a call that comes with its result, when the agent has tools of its own', async () => {
    const answer = output(call, { type: 'function_call_output', call_id: 'a', output: 'ok' }, HI);
    expect(await read('responses', answer, { toolsMocked: false })).toEqual([`observed: ${REFUND}`, 'say: Hi']);
  });
});

describe.each<[Api, RawAnswer & { body: string }]>([
  ['chat', stream({ choices: [{ delta: { content: 'Hi' }, finish_reason: 'stop' }] }, '[DONE]')],
  ['responses', stream({ type: 'response.output_text.delta', delta: 'Hi' }, { type: 'response.completed' })],
])("the agent's time, on %s", (api, { body }) => {
  it('includes failed tries, and not the waits for a rate limit', async () => {
    const limited = { status: 429, headers: { 'retry-after-ms': '600' } };
    standIn.answer('agent', ({ number }) => [sleep(100, { status: 503 }), limited, 'Hi'][number - 1]);
    const startedAt = performance.now();
    const { durationMs } = await ask(api);
    expect(durationMs).toBeGreaterThanOrEqual(99);
    expect(durationMs).toBeLessThan(performance.now() - startedAt - 599);
  });

  async function askOpenStream(sent: string, timeout: string) {
    const server = await serveOnLoopback((_, response) => response.write(sent));
    return ask(api, { baseUrl: server.url, stream: true, timeout }).finally(() => server.close());
  }

  it('ends at the last event of a stream that stays open', async () => {
    expect((await askOpenStream(body, '20s')).acts.map(inWords)).toEqual(['say: Hi']);
  });

  it('is kept, with its words, when a stream stalls', async () => {
    const error: unknown = await askOpenStream(`${body.split('\n')[0]}\n\n`, '300ms').catch(
      (thrown: unknown) => thrown,
    );
    const { acts, durationMs } = (error as BrokenReply).received;
    expect(acts.map(inWords)).toEqual(['say: Hi']);
    expect(durationMs).toBeGreaterThanOrEqual(250);
  });
});
