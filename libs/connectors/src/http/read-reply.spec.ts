import { expect, test } from '@jest/globals';
import * as fc from 'fast-check';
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

const lineOf = (act: Act) =>
  act.kind === 'gap' ? `gap ${act.gap.cause} ${act.gap.of[0]}` : Object.values(act).join(' ');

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
    { agent, history: HISTORY, redactor: new Redactor([]) },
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
  ['buttons', json({ messages: [{ text: 'a', buttons: [{ title: 'Refund' }] }] }), NATIVE, [SPEECH, 'say a']],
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
  ['a call that was not mocked', json({ ...saying('a'), toolCalls: [{ name: 'refund' }] }), NATIVE, [TOOLS, 'say a']],
  [
    'a call with other inputs',
    json({ ...saying('a'), toolCalls: [{ name: 'find', input: { id: 8 } }] }),
    NATIVE,
    [TOOLS, 'say a'],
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
    ['say a'],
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
