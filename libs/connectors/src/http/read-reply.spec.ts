import { expect, test } from '@jest/globals';
import * as fc from 'fast-check';
import type { ReplyPaths } from '@greenroom/definitions';
import { Redactor } from '@greenroom/models';
import { NATIVE, readReply } from './read-reply.ts';

function read(text: string, paths: ReplyPaths = NATIVE): string[] {
  const headers = { 'content-type': /^(data|event|:)/.test(text) ? 'text/event-stream' : 'application/json' };
  return readReply({ status: 200, headers, text }, paths, new Redactor([])).acts.map((act) =>
    Object.values(act).join(' '),
  );
}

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
  ['event: think\ndata: {"t":"a"}\n\nevent: token\ndata: {"t":"b"}\n\n', { text: 't', event: 'token' }, ['say b']],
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
  ['{"messages":[],"handoff":"human"}', /Use one of: takeover/],
  ['['.repeat(10_000) + ']'.repeat(10_000), /not JSON/],
  ['data: {"messages":[{"text":"a"}]}\n\ndata: {"messa', /ended before/],
  [': only a comment\n\n', /ended before/],
  ['event: error\ndata: Overloaded\n\n', /Overloaded/],
  ['data: {"messages":[{"text":"a"}]}\n\ndata: {"error":{"message":"Overloaded"}}\n\ndata: [DONE]\n\n', /Overloaded/],
  ['data: {"messages":[{"text":"a"}]}\n\ndata: {"type":"error","errorText":"Overloaded"}\n\n', /Overloaded/],
  ['{"messages":[],"error":"Overloaded"}', /Overloaded/],
])('refuses reply %#', (text, cause) => {
  expect(() => read(text)).toThrow(cause);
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
