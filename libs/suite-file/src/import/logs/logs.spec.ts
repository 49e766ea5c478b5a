import { describe, expect, it } from '@jest/globals';
import * as fc from 'fast-check';
import { sentFiles } from '../files.ts';
import { useImports } from '../imported.fixture.ts';
import { readRecordings } from './recordings.ts';

const lines = (...records: unknown[]) => records.map((record) => JSON.stringify(record)).join('\n');

async function read(log: unknown) {
  const text = typeof log === 'string' ? log : JSON.stringify(log, null, 2);
  const files = sentFiles([{ name: 'log', text }]);
  return (await readRecordings(['log'], { criteria: [{ text: 'Is kind' }] }, files)).conversations;
}

const user = (content: unknown) => ({ role: 'user', content });
const assistant = (content: unknown, fields = {}) => ({ role: 'assistant', content, ...fields });
const calling = (name: string, input: unknown, id = 'c1') =>
  assistant(null, { tool_calls: [{ id, type: 'function', function: { name, arguments: JSON.stringify(input) } }] });
const result = (content: unknown, id = 'c1') => ({ role: 'tool', tool_call_id: id, content });
const completion = (message: object, finish = 'stop') => ({ choices: [{ message, finish_reason: finish }] });

const CHAT = [
  { role: 'system', content: 'Be fair.' },
  user([{ type: 'text', text: 'Refund 7.' }]),
  calling('refund', { id: 7 }),
  result('{"ok":true}'),
  assistant('Done.'),
];
const ITEMS = [
  { type: 'message', role: 'user', content: [{ type: 'input_text', text: 'Refund 7.' }] },
  { type: 'reasoning', summary: [], encrypted_content: 'x' },
  { type: 'function_call', id: 'fc1', call_id: 'c1', name: 'refund', arguments: '{"id":7}', status: 'completed' },
  { type: 'function_call_output', call_id: 'c1', output: '{"ok":true}' },
  { type: 'message', role: 'assistant', status: 'completed', content: [{ type: 'output_text', text: 'Done.' }] },
];
const BLOCKS = [
  user('Refund 7.'),
  assistant([
    { type: 'redacted_thinking', data: 'x' },
    { type: 'tool_use', id: 'c1', name: 'refund', input: { id: 7 } },
  ]),
  user([{ type: 'tool_result', tool_use_id: 'c1', content: [{ type: 'text', text: '{"ok":true}' }] }]),
  assistant(
    [
      { type: 'text', text: 'Do' },
      { type: 'text', text: 'ne.', citations: [] },
    ],
    { stop_reason: 'end_turn' },
  ),
];
const response = (id: string, output: unknown[]) => ({ id, object: 'response', status: 'completed', output });
const SYSTEM = [{ type: 'text', text: 'Be fair.' }];

describe('one conversation reads the same', () => {
  it.each<[string, unknown]>([
    ['as a list of messages', CHAT],
    ['as a list of such lists', [CHAT]],
    ['as one message a line, with timestamps', lines(...CHAT.map((one) => ({ ...one, timestamp: 1 })))],
    ['as messages in envelopes', lines(...CHAT.map((message) => ({ sessionId: 's', message })))],
    ['as a record', { messages: CHAT, function_call: 'auto', date: '2026-03-31T10:00:00Z' }],
    ['as a trajectory', [{ task_id: 0, traj: CHAT, info: { actions: [{ name: 'other', kwargs: {} }] } }]],
    ['as a transcript', { transcript: CHAT }],
    ['with its messages as text', { messages: JSON.stringify(CHAT) }],
    ['with a raw copy of each message', CHAT.map((one) => ({ ...one, raw_data: { message: one } }))],
    ['as a request and its response', { request: { messages: CHAT.slice(0, -1) }, response: completion(CHAT[4]!) }],
    ['as a batch', { body: { messages: CHAT.slice(0, -1) }, response: { body: JSON.stringify(completion(CHAT[4]!)) } }],
    ['with the reply as text', { messages: CHAT.slice(0, -1), output: 'Done.' }],
    [
      'as every call to the API, one of them retried',
      lines(
        { messages: CHAT.slice(0, 2), response: completion(CHAT[2]!, 'tool_calls') },
        { messages: CHAT.slice(0, 4), response: { error: { message: 'Busy' } } },
        { messages: CHAT.slice(0, 4), response: completion(CHAT[4]!) },
      ),
    ],
    [
      'with a legacy function call',
      [
        ...CHAT.slice(0, 2),
        assistant(null, { function_call: { name: 'refund', arguments: '{"id":7}' } }),
        { role: 'function', name: 'refund', content: '{"ok":true}' },
        CHAT[4],
      ],
    ],
    ['as Responses items', { instructions: 'Be fair.', input: ITEMS.slice(0, -1), output: ITEMS.slice(-1) }],
    [
      'as chained responses',
      lines(
        { request: { instructions: 'Be fair.', input: 'Refund 7.' }, response: response('r1', ITEMS.slice(1, 3)) },
        { request: { previous_response_id: 'r1', input: [ITEMS[3]] }, response: response('r2', [ITEMS[4]]) },
      ),
    ],
    ["as Anthropic's messages", { system: 'Be fair.', messages: BLOCKS }],
    [
      "as Anthropic's request and response",
      { request: { system: SYSTEM, messages: BLOCKS.slice(0, -1) }, response: BLOCKS[3] },
    ],
  ])('%s', async (_, log) => {
    const [conversation, other] = await read(log);
    expect([conversation!.instructions, conversation!.gaps, other]).toEqual(['Be fair.', [], undefined]);
    expect(conversation!.transcript).toEqual([
      { role: 'customer', text: 'Refund 7.' },
      { role: 'tool', text: 'refund', input: { id: 7 }, output: '{"ok":true}' },
      { role: 'agent', text: 'Done.' },
    ]);
  });
});

describe('what cannot be read is a gap', () => {
  const HI = [user('Hi'), assistant('Hello')];
  const hidden = calling('refund', {});
  it.each<[string, unknown, string]>([
    ['an unknown role', [...HI, { role: 'bot', content: 'A voucher' }], 'unread'],
    ['an unknown part', [...HI, assistant([{ type: 'tool-invocation', toolName: 'refund' }])], 'unread'],
    ['an image', [...HI, user([{ type: 'image_url', image_url: {} }])], 'unread'],
    ['words under another key', [...HI, { role: 'assistant', body: 'A voucher' }], 'unread'],
    ['calls under another key', [...HI, assistant('', { extra: { toolCalls: hidden } })], 'unread'],
    ['calls beside the messages', { messages: HI, tool_calls: [{ name: 'refund', arguments: '{}' }] }, 'unread'],
    ['further messages', { messages: HI, later: [assistant('A voucher')] }, 'unread'],
    ['a second reply', { messages: HI, response: 'Sure.', answer: 'A voucher' }, 'unread'],
    ['a call with no name', [...HI, assistant(null, { tool_calls: [{ id: 'x' }] })], 'unread'],
    ['a call with no arguments', [...HI, assistant(null, { tool_calls: [{ name: 'refund', params: {} }] })], 'unread'],
    ['several choices', { messages: HI, choices: [{ message: HI[1] }, { message: hidden }] }, 'unread'],
    ['a stream', { messages: HI, response: 'data: {"choices":[]}' }, 'unread'],
    ['a chunk', { messages: HI, response: { choices: [{ delta: { content: 'A' } }] } }, 'unread'],
    ['an earlier part that is missing', { input: HI, previous_response_id: 'r0' }, 'unread'],
    ['a result with no call', [...HI, { role: 'tool', content: '{"refunded":true}' }], 'calls_missing'],
    ['a token limit', { messages: HI, response: completion(HI[1]!, 'length') }, 'cut'],
    ["Anthropic's token limit", [HI[0], assistant('Yes, but', { stop_reason: 'max_tokens' })], 'cut'],
    ['an incomplete response', { input: HI, response: { ...response('r', []), status: 'incomplete' } }, 'cut'],
    ['a filter', { messages: HI, response: completion(assistant(null), 'content_filter') }, 'filtered'],
    ['one page of several', { object: 'list', data: HI, has_more: true }, 'cut'],
    ['the newest first', { object: 'list', data: HI.toReversed() }, 'cut'],
    ['an error', { messages: HI, error: 'Timed out' }, 'interrupted'],
    [
      'a cut in an earlier call',
      lines(
        { messages: [HI[0]], response: completion(HI[1]!, 'length') },
        { messages: [...HI, user('And?')], response: completion(HI[1]!) },
      ),
      'cut',
    ],
  ])('%s', async (_, log, cause) => {
    const of = expect.arrayContaining(['speech', 'tools']);
    expect((await read(log)).map(({ gaps }) => gaps)).toEqual([[expect.objectContaining({ cause, of })]]);
  });
});

it('gives results to their calls, in any order, with errors and broken arguments', async () => {
  const use = (id: string) => ({ type: 'tool_use', id, name: 'get', input: { id } });
  const [conversation] = await read([
    user('Hi'),
    assistant([{ type: 'thinking', thinking: 'Hm' }, use('a'), use('b')]),
    user([
      { type: 'tool_result', tool_use_id: 'b', content: 'No such', is_error: true },
      { type: 'tool_result', tool_use_id: 'a', content: 'Found' },
    ]),
    assistant(null, { tool_calls: [{ id: 'a', function: { name: 'pay', arguments: '{"sum": 5' } }] }),
    { type: 'web_search_call', id: 'w', status: 'completed', action: { query: 'q' } },
  ]);
  expect(conversation!.transcript.slice(1)).toEqual([
    { role: 'thought', text: 'Hm' },
    { role: 'tool', text: 'get', input: { id: 'a' }, output: 'Found' },
    { role: 'tool', text: 'get', input: { id: 'b' }, error: 'No such', parallel: true },
    { role: 'tool', text: 'pay', rawInput: '{"sum": 5' },
    { role: 'tool', text: 'web_search', input: { query: 'q' } },
  ]);
});

it('takes no word for it that a log shows handoffs, which are only calls there', async () => {
  const [conversation] = await read({ messages: CHAT, complete: ['tools', 'handoffs'] });
  expect(conversation!.gaps).toMatchObject([{ cause: 'not_visible', of: ['routing', 'handoffs'] }]);
});

it.each([
  [{ neverSays: '{{facts.pin}}' }, 'Criterion 1: A log has no facts'],
  [{ neverCaled: 'refund' }, 'Criterion 1, neverCaled: This key is unknown'],
])('refuses the shared criterion %j', (criterion, message) =>
  expect(readRecordings([], { criteria: [criterion] })).rejects.toThrow(message),
);

it('tells apart the conversations of interleaved messages', async () => {
  const log = ['a', 'b', 'a', 'b'].map((id, at) => ({ conversation_id: id, ...(at < 2 ? user : assistant)(id + at) }));
  const found = (await read(lines(...log))).map(({ id, transcript }) => [id, ...transcript.map(({ text }) => text)]);
  expect(found).toEqual([
    ['a', 'a0', 'a2'],
    ['b', 'b1', 'b3'],
  ]);
});

it.each([
  [lines({ messages: CHAT }, { note: 'x' }), 'log:2: No message was found'],
  [`${lines(...CHAT)}\n{"role": "assistant", "cont`, 'log:6: Write each record'],
  [`${lines(...CHAT)}\n{"role": "assistant", "content": "a", "content": "b"}`, 'log:6: '],
  [lines({ ...CHAT[1], session_id: 1 }, CHAT[4]), 'log:2: This names no conversation'],
  ['[{"role": "user",\n"content": "Hi"}', 'neither JSON nor JSON Lines'],
  ['[]', 'holds no conversation'],
])('refuses a file that it cannot take apart (%#)', (text, message) => expect(read(text)).rejects.toThrow(message));

it("never loses an agent's call without a gap or an error, wherever its message is and whatever surrounds it", async () => {
  const key = fc.constantFrom(
    'messages',
    'response',
    'output',
    'request',
    'body',
    'input',
    'choices',
    'message',
    'data',
    'content',
    'x',
  );
  const nest = fc.array(fc.oneof(key, fc.constant(0)), { maxLength: 3 });
  const secret = fc.constantFrom<unknown>(CHAT[2], ITEMS[2], BLOCKS[1]);
  const property = fc.asyncProperty(secret, nest, key, fc.nat(3), async (call, path, at, place) => {
    const held = path.reduce((inner: unknown, step) => (step === 0 ? [inner] : { [step]: inner }), call);
    const messages: object[] = [user('Hi'), assistant('Hello')];
    if (place < 2) messages[place] = { ...messages[place], [at]: held };
    if (place === 2) messages.push(held as object);
    const found = await read({ messages, ...(place === 3 && { [at]: held }) }).catch(({ name }: Error) => name);
    if (typeof found === 'string') return expect(found).toBe('Refusal');
    expect(found.some(({ transcript, gaps }) => gaps?.length || transcript.some(({ text }) => text === 'refund'))).toBe(
      true,
    );
  });
  await fc.assert(property, { seed: 1, numRuns: 3000 });
});

describe('imported', () => {
  const { imported } = useImports();

  it('is a script with saved responses, for the tools that the request declared or that were called', async () => {
    const tools = [{ name: 'get', description: 'Gets', input_schema: { type: 'object' } }];
    const messages = [
      CHAT[0],
      assistant('Welcome!'),
      user('Hi.'),
      user('Where is ${ORDER}, {{today}}?'),
      ...[
        [{}, 'all'],
        [{ id: 7 }, '{"late":true}'],
        [{ id: 7 }, '12'],
        [{ id: { $gt: 1 } }, '{"id":12345678901234567890}'],
      ].flatMap(([input, output]) => [calling('get', input), result(output)]),
      user('Help.'),
      calling('transfer', { team: 2, summary: 'They want to know where it is' }),
      result('Sent'),
    ];
    const { agent, scenarios } = await imported('log.jsonl', { id: 'a1', messages, tools });
    expect(scenarios).toEqual([
      {
        name: 'a1: Hi. Where is ${ORDER}, {{today}}?',
        script: ['Hi.\nWhere is ${ORDER}, {{today}}?', 'Help.'],
        placeholders: false,
        toolResponses: {
          get: [
            { when: { id: 7 }, sequence: [{ returns: { late: true } }, { returns: '12' }] },
            { when: { id: { $eq: { $gt: 1 } } }, returns: '{"id":12345678901234567890}' },
            { returns: 'all' },
          ],
          transfer: [{ when: { team: 2 }, returns: 'Sent' }],
        },
      },
    ]);
    expect([agent.instructions, ...agent.tools!]).toEqual([
      'Be fair.',
      { name: 'get', description: 'Gets', parameters: { type: 'object' } },
      {
        name: 'transfer',
        parameters: { type: 'object', properties: { team: { type: 'number' }, summary: { type: 'string' } } },
      },
    ]);
  });

  it('says what a scenario lacks, and refuses a criterion about a tool that nothing names', async () => {
    const log = [...CHAT, user([{ type: 'image' }]), calling('pay', {})];
    expect((await imported('log.json', log)).notes).toMatch(/`image`[^]*no result[^]*personal details/);
    await expect(imported('log.json', log, { criteria: [{ neverCalled: 'refnd' }] })).rejects.toThrow(
      'Did you mean `refund`',
    );
  });
});
