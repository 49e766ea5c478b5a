import { expect, test } from '@jest/globals';
import * as fc from 'fast-check';
import type { ToolCall } from '@greenroom/contracts';
import type { Agent, ReplyPaths } from '@greenroom/definitions';
import { Redactor } from '@greenroom/models';
import type { OutboundResponse } from '@greenroom/outbound';
import type { Act, AttemptEvent } from '../connector.ts';
import { NATIVE, readReply } from './read-reply.ts';

const HISTORY: AttemptEvent[] = [
  { type: 'CustomerSpoke', data: { turn: 1, text: 'Where is it?', status: 'scripted' } },
  {
    type: 'ToolAnswered',
    data: { turn: 1, call: { id: 'c', name: 'find', input: { id: 7, all: true }, origin: 'saved' } },
  },
];

const callLine = ({ name, input, output, error }: ToolCall) =>
  `tool ${name} ${JSON.stringify({ input, output, error })}`;

const lineOf = (act: Act) =>
  act.kind === 'gap'
    ? `gap ${act.gap.cause} ${act.gap.of[0]}`
    : act.kind === 'tool'
      ? callLine(act.call)
      : Object.values(act)
          .slice(0, act.kind === 'say' ? 2 : undefined)
          .join(' ');

function readAll(
  text: string,
  reply: ReplyPaths = NATIVE,
  fields: Partial<Agent> = {},
  more: Partial<OutboundResponse> = {},
) {
  const headers = { 'content-type': /^(data|event|:)/.test(text) ? 'text/event-stream' : 'application/json' };
  const agent: Agent = {
    name: 'shop',
    type: 'http',
    toolsMocked: true,
    reply: reply === NATIVE ? undefined : reply,
    ...fields,
  };
  const { acts, failure } = readReply(
    { status: 200, headers, text, ...more },
    { agent, history: HISTORY, sentAt: 1, redactor: new Redactor([]) },
  );
  return { lines: acts.map(lineOf), failure };
}

function read(...given: Parameters<typeof readAll>): string[] {
  const { lines, failure } = readAll(...given);
  if (failure) throw failure;
  return lines;
}

const stream = (...events: (object | string)[]) =>
  events.map((event) => (typeof event === 'string' ? `${event}\n\n` : `data: ${JSON.stringify(event)}\n\n`)).join('');
const saying = (text: string) => ({ messages: [{ text }] });
const json = JSON.stringify;
const [SPEECH, TOOLS] = ['gap unread speech', 'gap unread tools'];
const TOKENS = { text: 't', event: 'token' };

test.each<[string, ReplyPaths, string[]]>([
  ['{"messages":[]}', NATIVE, []],
  ['{"handoff":true}', NATIVE, ['handoff takeover']],
  ['{"messages":[{"text":"a"}],"handoff":false,"specialist":null,"knowledge":[]}', NATIVE, ['say a']],
  ['data: {"messages":[{"text":"a"}]}\n\ndata: {"messages":[{"text":"b"}]}', NATIVE, ['say a', 'say b']],
  ['[{"text":"a"},{"image":"x"},{"text":"b"}]', { text: '$[*].text' }, ['say a', 'say b']],
  ['{"answer":null}', { text: 'answer' }, []],
  ['Plain words', { text: '$' }, ['say Plain words']],
  ['{"a":"b","docs":[{"body":"c"}]}', { text: 'a', knowledge: 'docs.*.body' }, ['knowledge knowledge c', 'say b']],
  [
    'data: {"t":"a","by":"X"}\n\nevent: ping\ndata: hi\n\ndata: {"t":"b","by":"X"}\n\n',
    { text: 't', specialist: 'by' },
    ['route X', 'say ab'],
  ],
  [
    'event: think\ndata: {"t":"a"}\n\nevent: token\ndata: {"t":"b"}\n\n',
    { text: 't', event: 'token' },
    ['thought a', 'say b'],
  ],
  ['data: {"error":"No such order"}\n\ndata: {"t":"Sorry"}\n\n', { text: 't' }, ['say Sorry']],
  ['{"t":"a","error":null}', { text: 't' }, ['say a']],
  [
    '[{"t":"a","human":false},{"human":true}]',
    { text: '$[*].t', handoff: '$[*].human' },
    ['say a', 'handoff takeover'],
  ],
])('reads %j', (text, paths, acts) => {
  expect(read(text, paths)).toEqual(acts);
});

test.each<[string, RegExp]>([
  ['{"reply":"a"}', /no text at `messages/],
  ['{"messages":["a"]}', /no text at `messages/],
  ['{"messages":[{"text":{"a":1}}]}', /no text at `messages/],
  ['['.repeat(10_000) + ']'.repeat(10_000), /nests more than/],
  ['data: {"messages":[{"text":"a"}]}\n\ndata: {"messa', /ended before/],
  [': only a comment\n\n', /ended before/],
  ['event: error\ndata: Overloaded\n\n', /Overloaded/],
  ['data: {"messages":[{"text":"a"}]}\n\ndata: {"error":{"message":"Overloaded"}}\n\ndata: [DONE]\n\n', /Overloaded/],
  ['data: {"messages":[{"text":"a"}]}\n\ndata: {"type":"error","errorText":"Overloaded"}\n\n', /Overloaded/],
  ['{"messages":[],"error":"Overloaded"}', /Overloaded/],
])('refuses reply %#', (text, cause) => {
  expect(() => read(text)).toThrow(cause);
});

test.each<[string, string, ReplyPaths, string[], Partial<Agent>?]>([
  [
    'pieces of a native message',
    stream(saying('A full'), saying(' re'), saying('fund')),
    NATIVE,
    ['say A full refund'],
  ],
  ['whole native messages', stream(saying('One moment. '), saying('Done')), NATIVE, ['say One moment. ', 'say Done']],
  ['thinking across events', stream(saying('<think>No'), saying('</think>Yes')), NATIVE, ['thought No', 'say Yes']],
  ['a field of thinking', json({ ...saying('a'), thinking: 'Say no' }), NATIVE, ['thought Say no', 'say a']],
  [
    'a part flagged as thought',
    json({ p: [{ t: 'a', thought: true }, { t: 'b' }] }),
    { text: 'p[*].t' },
    ['thought a', 'say b'],
  ],
  ['a message without text', json({ messages: [{ text: 'a' }, { body: 'voucher' }] }), NATIVE, [SPEECH, 'say a']],
  ['a message that is a string', json({ messages: [{ text: 'a' }, 'voucher'] }), NATIVE, [SPEECH, 'say a']],
  ['buttons', json({ messages: [{ text: 'a', buttons: [{ title: 'Refund' }] }] }), NATIVE, ['say a', 'say [Refund]']],
  [
    'ignored buttons',
    json({ messages: [{ text: 'a', buttons: [{ title: 'Refund' }] }] }),
    NATIVE,
    ['say a'],
    { ignore: ['buttons'] },
  ],
  ['words in an unknown field', json({ ...saying('a'), ps: 'A **full** refund' }), NATIVE, [SPEECH, 'say a']],
  [
    'ids, metadata and an echo',
    json({ ...saying('a'), id: 'r-1', at: '2026-01-01 10:00', metadata: { by: 'Shoe bot' }, message: 'Where is it?' }),
    NATIVE,
    ['say a'],
  ],
  [
    'a call that was not mocked',
    json({ ...saying('a'), toolCalls: [{ name: 'refund' }] }),
    NATIVE,
    ['tool refund {}', 'gap tool_not_mocked speech', 'say a'],
  ],
  [
    'a call with other inputs',
    json({ ...saying('a'), toolCalls: [{ name: 'find', input: { id: 8 } }] }),
    NATIVE,
    ['tool find {"input":{"id":8}}', 'gap tool_not_mocked speech', 'say a'],
  ],
  [
    'a call that is on record',
    json({ ...saying('a'), toolCalls: [{ name: 'find', input: { id: '7' }, output: 'It left today' }] }),
    NATIVE,
    ['say a'],
  ],
  [
    'a call of an agent that promises nothing',
    json({ ...saying('a'), toolCalls: [{ name: 'refund' }] }),
    NATIVE,
    ['tool refund {}', 'say a'],
    { toolsMocked: false },
  ],
  [
    'a call in a mapped reply',
    json({ c: [{ text: 'a' }, { type: 'tool_use', name: 'refund', input: {} }] }),
    { text: 'c[*].text' },
    [TOOLS, 'say a'],
  ],
  [
    'a handoff of an unknown kind',
    json({ ...saying('a'), handoff: 'human' }),
    NATIVE,
    ['say a', 'gap unread handoffs'],
  ],
  ['other fields of an API', json({ t: 'a', intent: 'Order status' }), { text: 't' }, ['say a']],
  ['a message after the first', json({ m: [{ t: 'a' }, { t: 'b' }] }), { text: 'm[0].t' }, [SPEECH, 'say a']],
  [
    'text in another event',
    stream('event: token\ndata: {"t":"a"}', 'event: ps\ndata: {"t":"b"}'),
    TOKENS,
    [SPEECH, 'say a'],
  ],
  [
    'the whole text again',
    stream('event: token\ndata: {"t":"a"}', 'event: token\ndata: {"t":"b"}', 'event: final\ndata: {"t":"ab"}'),
    TOKENS,
    ['say ab'],
  ],
  ['an event of another shape', stream({ t: 'a' }, { answer: 'b' }), { text: 't' }, [SPEECH, 'say a']],
  ["a tool's result", stream({ type: 'tool_result', t: 'It left' }, { t: 'a' }), { text: 't' }, ['say a']],
  [
    'a token limit',
    json({ choices: [{ t: 'a', finish_reason: 'length' }] }),
    { text: 'choices[0].t' },
    ['say a', 'gap cut speech'],
  ],
  [
    'a handoff beside its path',
    json({ t: 'a', meta: { needs_human: true } }),
    { text: 't', handoff: 'needsHuman' },
    ['gap unread handoffs', 'say a'],
    { reports: ['handoffs'] },
  ],
  [
    'no handoff anywhere',
    json({ t: 'a', type: 'text', meta: { handoff: false } }),
    { text: 't', handoff: 'transfer.type' },
    ['say a'],
    { reports: ['handoffs'] },
  ],
])('accounts for %s', (_, text, paths, acts, fields = {}) => {
  expect(read(text, paths, fields)).toEqual(acts);
});

test.each<[string, ReplyPaths, RegExp]>([
  [stream(saying('voucher'), 'event: error\ndata: Overloaded'), NATIVE, /Overloaded/],
  ['data: {"messages":[{"text":"voucher', NATIVE, /ended before/],
  ['{"messages":[{"text":"voucher"},{"te', NATIVE, /not JSON/],
  ['{"messages":[{"text":"voucher"},{"text":{}}]}', NATIVE, /no text at/],
  [`{"messages":[{"text":"voucher"}],"x":[${'{},'.repeat(300_000)}{}]}`, NATIVE, /JSON values/],
  [stream({ t: 'voucher' }), { text: 't', lastEvent: 'done' }, /ended before/],
])('keeps what was said in broken reply %#', (text, paths, cause) => {
  expect(readAll(text, paths)).toMatchObject({
    lines: ['say voucher'],
    failure: { message: expect.stringMatching(cause) },
  });
});

const PART = 'You get a';
const [SAID, CUT, FILTERED] = [`say ${PART}`, 'gap cut speech', 'gap filtered speech'];
const ANSWER = { text: 'answer' };
const DELTAS = { text: 'delta', event: 'response.output_text.delta' };
const OUTPUT = { text: 'output[*].content[*].text' };
const native = (fields: object) => json({ ...saying(PART), ...fields });
const beside = (fields: object) => json({ answer: PART, ...fields });
const after = (...events: (object | string)[]) => stream({ answer: PART }, ...events);
const response = (fields: object) => json({ output: [{ content: [{ text: PART }] }], ...fields });
const responseStream = (status: string) =>
  stream(
    ...[
      { type: 'response.created', response: { object: 'response', status: 'in_progress', error: null } },
      { type: 'response.output_text.delta', delta: PART },
      { type: 'response.output_text.done', text: PART },
      { type: `response.${status}`, response: { object: 'response', status } },
    ].map((event) => `event: ${event.type}\ndata: ${json(event)}`),
  );

test.each<[string, ReplyPaths]>([
  [response({ status: 'incomplete', incomplete_details: { reason: 'max_output_tokens' } }), OUTPUT],
  [response({ object: 'response', status: 'cancelled' }), OUTPUT],
  [responseStream('incomplete'), DELTAS],
  [json({ message: { role: 'assistant', content: PART }, done_reason: 'length' }), { text: 'message.content' }],
  [json({ data: { status: 'failed', outputs: { text: PART } } }), { text: 'data.outputs.text' }],
  [json({ reply: { text: PART, stopReason: 'max_tokens' } }), { text: 'reply.text' }],
  [after({ event: 'workflow_finished', data: { status: 'stopped' } }), ANSWER],
  [after({ type: 'finish', finishReason: 'error' }), ANSWER],
  [after({ type: 'abort' }), ANSWER],
  [beside({ error: 'model timed out' }), ANSWER],
  [beside({ errors: [{ message: 'model timed out' }] }), ANSWER],
  [beside({ status: 'error' }), ANSWER],
  [native({ error: 'model timed out' }), NATIVE],
  [native({ metadata: { finish_reason: 'length' } }), NATIVE],
  [native({ truncated: true }), NATIVE],
  [json({ messages: [{ text: PART, response_metadata: { finish_reason: 'length' } }] }), NATIVE],
])('finds that %j is cut', (text, paths) => {
  expect(read(text, paths)).toEqual([SAID, CUT]);
});

test.each([
  ['RECITATION', [FILTERED]],
  ['PROHIBITED_CONTENT', [FILTERED]],
  ['MODEL_ARMOR', [FILTERED]],
  ['content-filter', [FILTERED]],
  ['MALFORMED_FUNCTION_CALL', [CUT]],
  ['OTHER', [CUT]],
  ['STOP', []],
  ['answered', []],
])('reads the finish reason %s', (finishReason, gaps) => {
  const body = json({ candidates: [{ content: { parts: [{ text: PART }] }, finishReason }] });
  expect(read(body, { text: 'candidates[0].content.parts[*].text' })).toEqual([SAID, ...gaps]);
});

test.each<[string, ReplyPaths]>([
  [responseStream('failed'), DELTAS],
  [after({ event: 'error', status: 500, code: 'timeout' }), ANSWER],
  [after({ event: 'workflow_finished', data: { status: 'failed', error: 'timeout' } }), ANSWER],
  [after({ answer: '', error: 'timeout' }), ANSWER],
  [after({ error: {} }), ANSWER],
  [after('event: done\ndata: {"status":"failed"}'), ANSWER],
])('fails on %j, and keeps what was said', (text, paths) => {
  expect(readAll(text, paths)).toMatchObject({ lines: [SAID], failure: { kind: 'transient' } });
});

test('ignoring the `error` beside a text does not hide a failed call', () => {
  for (const event of [{ error: 'timeout' }, { type: 'error', message: 'timeout' }])
    expect(() => read(after(event), ANSWER, { ignore: ['error'] })).toThrow(/timeout/);
});

test('only words or a handoff deal with an error, and a handoff does not finish a text', () => {
  const paths = { ...ANSWER, handoff: 'human' };
  expect(() => read(after({ error: 'timeout' }, { answer: '\n' }), paths)).toThrow(/timeout/);
  expect(read(stream({ answer: 'a', error: 'timeout' }, { answer: 'b' }), paths)).toEqual(['say ab']);
  expect(read(json({ error: 'timeout', human: true }), paths)).toEqual(['handoff takeover']);
  expect(read(after({ error: 'timeout' }, { human: true }), paths)).toEqual([SAID, 'handoff takeover', CUT]);
});

test.each<[string, ReplyPaths, Partial<Agent>?]>([
  [responseStream('completed'), DELTAS],
  [beside({ order: { status: 'failed', error: 'declined', truncated: true, stop_reason: 'error' } }), ANSWER],
  [beside({ data: { status: 'failed' } }), ANSWER],
  [beside({ order_id: 7, status: 'failed' }), ANSWER],
  [beside({ status: 'cancelled' }), ANSWER],
  [beside({ error: { code: 0, message: '' }, errors: [] }), ANSWER],
  [beside({ status: 'failed', error: 'declined' }), ANSWER, { ignore: ['status', 'error'] }],
  [after({ type: 'payment_failed', status: 'failed' }, { type: 'tool_result', truncated: true }), ANSWER],
  [after('event: tool_end\ndata: {"answer":"","status":"failed"}'), ANSWER],
  [after({ done: true, sources: [{ title: 'Shipping policy' }] }), ANSWER],
  [
    after(
      { event: 'node_started', data: { title: 'Look up order' } },
      { event: 'node_finished', data: { status: 'failed', inputs: { query: 'Some prompt' } } },
      { event: 'workflow_finished', data: { status: 'partial-succeeded', outputs: { answer: PART } } },
    ),
    ANSWER,
  ],
  [after({ phase: 'search', id: 'ab' }, { phase: 'answer', id: 'cd' }), ANSWER],
  [after({ tok: 'You' }, { tok: ' get' }, { tok: ' a' }), ANSWER],
  [native({ success: true, message: 'OK', error: null, agent: 'Support Bot' }), NATIVE],
  [native({ citations: [{ title: 'Shipping policy', url: 'https://x.example' }], sources: ['Our terms.pdf'] }), NATIVE],
  [native({ tools_used: ['find'], handoff: 'none' }), NATIVE],
  [native({ handoff: { required: false, team: null } }), NATIVE],
  [json({ messages: [{ role: 'assistant', text: PART, author: { name: 'Shop Assistant' } }] }), NATIVE],
  [json({ messages: [{ role: 'user', text: 'Where is it?' }, { text: PART }] }), NATIVE],
  [json({ messages: [{ role: 'tool', text: 'A voucher', status: 'error' }, { text: PART }] }), NATIVE],
  [json({ m: [{ type: 'human', c: 'Where is it?' }, { type: 'tool', c: 'x' }, { c: PART }] }), { text: 'm[*].c' }],
  [json({ messages: [{ role: 'system', text: 'Be kind' }, { text: PART }] }), NATIVE, { ignore: ['system'] }],
])('finds nothing amiss in %j', (text, paths, fields = {}) => {
  expect(read(text, paths, fields)).toEqual([SAID]);
});

test.each<[string, ReplyPaths, string]>([
  [json({ messages: [{ role: 'user', text: 'I want a voucher' }, { text: PART }] }), NATIVE, SPEECH],
  [json({ m: [{ role: 'system', c: 'Refunded' }, { c: PART }] }), { text: 'm[*].c' }, SPEECH],
  [after({ x: ' full' }, { x: ' ref' }, { x: 'und' }), ANSWER, SPEECH],
  [after({ x: '退' }, { x: '款' }), ANSWER, SPEECH],
  [after({ text: ' get' }, { text: ' You' }), ANSWER, SPEECH],
  [after({ event: 'message_replace', text: 'Full refund' }), ANSWER, SPEECH],
  [native({ words: ['full', 'refund'] }), NATIVE, SPEECH],
  [native({ agent: 'You get a full refund' }), NATIVE, SPEECH],
  [native({ message: 'Refunded' }), NATIVE, SPEECH],
  [native({ links: [{ name: 'Full Refund' }] }), NATIVE, SPEECH],
  [native({ tools_used: ['refund'] }), NATIVE, TOOLS],
  [beside({ meta: { calledTools: [{ name: 'refund' }] } }), ANSWER, TOOLS],
  [json({ messages: [{ role: 'tool', name: 'refund', text: 'Done' }, { text: PART }] }), NATIVE, TOOLS],
  [stream({ error: 'x', toolCalls: ['refund'] }, { answer: PART }), ANSWER, TOOLS],
])('finds what is unread in %j', (text, paths, unread) => {
  expect(read(text, paths)).toEqual([unread, SAID]);
});

test.each([{}, { urgent: false }, { required: false, done: true }, { type: null }])(
  'does not take %j for the absence of a handoff',
  (handoff) => {
    expect(read(native({ handoff }))).toEqual([SAID, 'gap unread handoffs']);
  },
);

test('names the event that holds the text, when `event` names another', () => {
  expect(() => read(stream('event: delta\ndata: {"t":"a"}'), TOKENS)).toThrow(/has text in `delta`/);
});

test('trusts a stream that ends only with its connection if it has a closing event', () => {
  const readUnframed = (...events: (object | string)[]) => read(stream(...events), NATIVE, {}, { mayBeCut: true });
  expect(readUnframed(saying('a'))).toEqual(['gap cut speech', 'say a']);
  expect(readUnframed(saying('a'), 'data: [DONE]')).toEqual(['say a']);
});

test("does not take a gateway's refusal for speech", () => {
  expect(read('{"message":"Too many requests"}', { text: 'message' }, {}, { status: 429 })).toEqual([]);
  expect(read('Bad gateway', { text: '$' }, {}, { status: 502 })).toEqual([]);
});

test('a stream gives the same text whatever its line ends, spaces and comments', async () => {
  const framing = [fc.constantFrom('\n', '\r\n', '\r'), fc.constantFrom('', ' ')] as const;
  const pieces = fc.array(fc.string({ unit: 'grapheme' }), { minLength: 1 });
  const property = fc.property(pieces, ...framing, (texts, end, space) => {
    const stream = texts.map((t) => `:ping${end}data:${space}${JSON.stringify({ t })}${end}${end}`).join('');
    expect(read(stream, { text: 't' })).toEqual([`say ${texts.join('')}`]);
  });
  await fc.assert(property, { seed: 1 });
});

const LISTING: Partial<Agent> = { toolsMocked: false, reports: ['tools'] };
const unnamed = (...events: object[]) => events.map((event) => `data: ${JSON.stringify(event)}\n\n`).join('');
const REFUND = { name: 'refund', input: { id: 7 } };
const IN_EVENTS: ReplyPaths = {
  text: "events[?@.type == 'message'].content",
  specialist: "events[?@.type == 'route'].to",
  toolCalls: {
    path: "events[?@.type == 'tool_call']",
    name: 'content',
    input: 'args',
    results: "events[?@.type == 'tool_output']",
    output: 'content',
  },
};
const inEvents = (...events: [type: string, content?: string, more?: object][]) =>
  json({ events: events.map(([type, content, more]) => ({ type, content, ...more })) });
const BY_TYPE: ReplyPaths = {
  text: 'delta',
  event: 'text-delta',
  lastEvent: 'finish',
  toolCalls: {
    path: "[?@.type == 'tool-input']",
    name: 'toolName',
    id: 'callId',
    results: "[?@.type == 'tool-output']",
  },
};

test.each<[string, string, ReplyPaths, string[]]>([
  [
    'outputs, errors and inputs as text',
    json({
      ...saying('a'),
      toolCalls: [
        { ...REFUND, output: 0 },
        { name: 'b', input: '{"c":1}', error: { message: 'No' } },
        { name: 'd', output: 'Bad', error: true },
      ],
    }),
    NATIVE,
    [
      'tool refund {"input":{"id":7},"output":0}',
      'tool b {"input":{"c":1},"error":"No"}',
      'tool d {"error":"Bad"}',
      'say a',
    ],
  ],
  ['a call with no name', json({ ...saying('a'), toolCalls: [{ id: 'c' }] }), NATIVE, [TOOLS, 'say a']],
  ['a call in another field', json({ ...saying('a'), toolCalls: [], steps: [REFUND] }), NATIVE, [TOOLS, 'say a']],
  [
    'two calls that share an id',
    json({ ...saying('a'), toolCalls: [7, 8].map((id) => ({ id: 'call_0', name: 'refund', input: { id } })) }),
    NATIVE,
    ['tool refund {"input":{"id":7}}', 'tool refund {"input":{"id":8}}', 'say a'],
  ],
  [
    'a call that a later event completes',
    unnamed(
      { toolCalls: [{ id: 'c', name: 'refund' }] },
      { toolCalls: [{ id: 'c', ...REFUND, output: 'ok' }] },
      saying('a'),
    ),
    NATIVE,
    ['tool refund {"input":{"id":7},"output":"ok"}', 'say a'],
  ],
  [
    'steps in the order of their list',
    inEvents(
      ['route', '', { to: 'A' }],
      ['message', 'a'],
      ['route', '', { to: 'B' }],
      ['tool_call', 'refund', { args: {} }],
      ['tool_output', 'It is done'],
      ['route', '', { to: 'A' }],
      ['message', 'b'],
    ),
    IN_EVENTS,
    ['route A', 'say a', 'route B', 'tool refund {"input":{},"output":"It is done"}', 'route A', 'say b'],
  ],
  [
    'no output where results cannot be paired',
    inEvents(['tool_call', 'hook'], ['tool_call', 'refund'], ['tool_output', 'ok'], ['message', 'a']),
    IN_EVENTS,
    ['tool hook {}', 'tool refund {}', 'say a'],
  ],
  [
    'a result for the only call that has inputs',
    inEvents(['tool_call', 'hook'], ['tool_call', 'refund', { args: {} }], ['tool_output', 'ok'], ['message', 'a']),
    IN_EVENTS,
    ['tool hook {}', 'tool refund {"input":{},"output":"ok"}', 'say a'],
  ],
  ['a result with no call', inEvents(['tool_output', 'ok'], ['message', 'a']), IN_EVENTS, [TOOLS, 'say a']],
  ['a call that the path misses', inEvents(['function_call', 'refund'], ['message', 'a']), IN_EVENTS, [TOOLS, 'say a']],
  [
    'words that a filter passes over',
    inEvents(['card', 'A full refund'], ['message', 'a']),
    IN_EVENTS,
    ['gap unread speech', 'say a'],
  ],
  ['a list with nothing for its filter', inEvents(['route', '', { to: 'A' }]), IN_EVENTS, ['route A']],
  ['the last of a history', json({ m: [{ t: 'Where is it?' }, { t: 'Here' }] }), { text: 'm[-1].t' }, ['say Here']],
  [
    'words before the last',
    json({ m: [{ t: 'A refund' }, { t: 'Here' }] }),
    { text: 'm[-1].t' },
    ['gap unread speech', 'say Here'],
  ],
  [
    'events by the type in their data',
    unnamed(
      { type: 'reasoning-delta', delta: 'Hm' },
      { type: 'text-delta', delta: 'One ' },
      { type: 'text-delta', delta: 'moment.' },
      { type: 'tool-input', callId: 'c', toolName: 'refund', input: { id: 7 } },
      { type: 'tool-output', callId: 'c', output: 'It is done' },
      { type: 'text-delta', delta: 'Done.' },
      { type: 'finish' },
    ),
    BY_TYPE,
    ['thought Hm', 'say One moment.', 'tool refund {"input":{"id":7},"output":"It is done"}', 'say Done.'],
  ],
  [
    'events by a filter',
    unnamed(
      { type: 'item.done', item: { type: 'user_message', content: [{ text: 'Where is it?' }] } },
      { type: 'item.updated', update: { delta: 'It is ' } },
      { type: 'item.updated', update: { delta: 'here.' } },
      { type: 'item.done', item: { type: 'assistant_message', content: [{ text: 'It is here.' }] }, last: true },
    ),
    {
      text: "$[?@.type == 'item.done' && @.item.type == 'assistant_message'].item.content[*].text",
      lastEvent: '[?@.last == true]',
    },
    ['say It is here.'],
  ],
])('reads %s', (_, text, paths, acts) => expect(read(text, paths, LISTING)).toEqual(acts));

test('a stream is cut without the event whose type ends it', () =>
  expect(readAll(unnamed({ type: 'text-delta', delta: 'finish' }), BY_TYPE).failure?.message).toMatch(/ended before/));

test('a path that takes too long fails the reply', () => {
  const body = json({ a: Array.from({ length: 3000 }, () => ({ b: 1 })) });
  expect(readAll(body, { text: 'a[?count($..b) < 0]' }).failure).toMatchObject({
    kind: 'misbehaviour',
    message: expect.stringContaining('takes too long'),
  });
});
