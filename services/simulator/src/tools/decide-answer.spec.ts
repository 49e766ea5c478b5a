import { expect, test } from '@jest/globals';
import * as fc from 'fast-check';
import type { ToolRule } from '@greenroom/definitions';
import { evolve, initial } from '../conversation/state.ts';
import { decideAnswer } from './decide-answer.ts';

/** Answers the calls in order, as an attempt does. */
function answers(rules: ToolRule[], inputs: string[], name = 'look') {
  const state = initial();
  return inputs.map((text) => {
    const agent = { name: 'shop', type: 'openai-chat' } as const;
    const context = { agent, toolResponses: { look: rules }, served: state.served, unknown: false };
    const answer = decideAnswer({ id: 'c', name, arguments: text }, context, () => false);
    evolve(state, { type: 'ToolAnswered', data: { turn: 1, call: answer.call, rule: answer.rule } });
    return answer;
  });
}
const outputs = (...args: Parameters<typeof answers>) => answers(...args).map(({ call }) => call.output ?? call.origin);
const sequence = [{ returns: 'a' }, { returns: 'b' }];

test.each([
  [undefined, ['a', 'b', 'b', 'b']],
  ['cycle', ['a', 'b', 'a', 'b']],
  ['none', ['a', 'b', 'next rule', 'next rule']],
] as const)('a sequence with repeat %s', (repeat, expected) => {
  expect(outputs([{ sequence, repeat }, { returns: 'next rule' }], Array(4).fill('{}'))).toEqual(expected);
});

test('each rule counts its own calls, and a call that none matches is an error', () => {
  const rules = [1, 2].map((id) => ({ when: { id }, sequence }));
  const inputs = ['{"id":1,"other":0}', '{"id":2}', '{"id":"1"}', '{"id":1}'];
  expect(outputs(rules, inputs)).toEqual(['a', 'a', 'unmatched', 'b']);
});

test('tells apart two ids that are too long to hold as numbers', () => {
  const rules = [{ when: { id: '9007199254740993' }, returns: 'found {{input.id}}' }];
  expect(outputs(rules, ['{"id":9007199254740993}', '{"id":9007199254740992}'])).toEqual([
    'found 9007199254740993',
    'unmatched',
  ]);
});

test("an entry's delay wins over its rule's", () => {
  const rules = [{ delay: '1s', sequence: [{ returns: 1 }, { returns: 2, delay: '5ms' }] }];
  expect(answers(rules, ['', '']).map(({ delayMs }) => delayMs)).toEqual([1000, 5]);
});

test('an echo keeps its type alone, is text inside a string, and is never read again as a template', () => {
  const returns = {
    n: '{{input.n}}',
    text: '#{{ input.n }} {{input.list[0].x}}',
    none: '{{input.constructor}}',
    own: '{{name}}',
  };
  expect(outputs([{ returns }], ['{"n":7,"list":[{"x":"{{input.n}} $&"}]}'])).toEqual([
    { n: 7, text: '#7 {{input.n}} $&', none: null, own: '{{name}}' },
  ]);
});

test.each(['{"id":', '[1]', 'null', `${'{"a":'.repeat(5000)}1${'}'.repeat(5000)}`])(
  'arguments %# are invalid, and use up no response',
  (text) => {
    expect(outputs([{ sequence }], [text, '{}'])).toEqual(['invalid', 'a']);
  },
);

test.each(['other', 'constructor', '__proto__'])('%s has no saved response, so it is simulated', (name) => {
  expect(answers([], ['{}'], name)[0]?.call.origin).toBe('simulated');
});

test('any arguments get either an output or an error', async () => {
  const isAnswered = (text: string) =>
    answers([{ returns: '{{input}}' }], [text]).every(
      ({ call }) => (call.output === undefined) !== (call.error === undefined),
    );
  await fc.assert(fc.property(fc.oneof(fc.json(), fc.string()), isAnswered), { seed: 1 });
});
