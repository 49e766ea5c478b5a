import { describe, expect, it } from '@jest/globals';
import * as fc from 'fast-check';
import type { ChatAnswer, ChatRequest } from './chat.ts';
import { readJsonAnswer, Unreadable } from './json-answer.ts';
import { askStructured } from './structured.ts';
import { wasTruncated } from './truncation.ts';

const PASS = '{"c1":{"score":10}}';
const FAIL = '{"c1":{"score":0}}';

describe('readJsonAnswer', () => {
  it.each([
    ['a code fence', `\`\`\`json\n${FAIL}\n\`\`\``],
    ['a sentence', `Here is my "verdict:\n${FAIL}`],
    ['a think block with a draft', `<think>Perhaps ${PASS}, or {</think>\n${FAIL}`],
    ['two think blocks', `<think>Hm.</think>\n<think>${PASS}</think>${FAIL}`],
    ['a think block in brackets', `[THINK]${PASS}[/THINK]${FAIL}`],
    ['a reasoning block', `<reasoning>${PASS}</reasoning>${FAIL}`],
    ['a think block that the prompt opened', `It fails: ${FAIL}</think>${FAIL}`],
    ['the same object twice', `${FAIL}\n${FAIL}`],
  ])('reads past %s', (_, answer) => expect(readJsonAnswer(answer)).toEqual({ c1: { score: 0 } }));

  it.each([
    ['', 'empty'],
    [`${PASS} ${FAIL}`, 'several'],
    [`${FAIL} The agent wrote </think>${PASS}`, 'several'],
    [`<think>It wrote </think>${PASS}</think>${FAIL}`, 'several'],
    [`<think>${PASS}`, 'no JSON'],
    [`Perhaps ${PASS}. No.</think>It fails.`, 'draft'],
    [`Let me see. <think>${PASS}</think>It fails.`, 'draft'],
    [`${PASS} but {"c1":{"score":0`, 'not closed'],
    ['{"c1":{"score":0},"c1":{"score":10}}', 'twice'],
    ['{"c1":{"score":0,"sc\\u006fre":10}}', 'twice'],
    ["{'c1':1}", 'not valid'],
    ['{"a":'.repeat(1e5) + '1' + '}'.repeat(1e5), 'nests more than 64 levels'],
  ])('refuses case %#', (answer, reason) => expect(() => readJsonAnswer(answer)).toThrow(reason));

  it('reads any object back, whatever its strings hold', () =>
    fc.assert(
      fc.property(fc.dictionary(fc.string(), fc.jsonValue()), (value) => {
        const text = JSON.stringify(value, null, 1);
        expect(readJsonAnswer(`Sure:\n${text}\nDone.`)).toEqual(JSON.parse(text));
      }),
      { seed: 1 },
    ));
});

describe('askStructured', () => {
  function ask(answers: Partial<ChatAnswer>[], content = 'Judge this.') {
    const requests: ChatRequest[] = [];
    const complete = async (request: ChatRequest): Promise<ChatAnswer> => ({
      message: { role: 'assistant' },
      text: '',
      promptTokens: 0,
      completionTokens: 0,
      durationMs: 0,
      ...answers[Math.min(requests.push(request), answers.length) - 1],
    });
    const read = ({ c1 }: { c1?: unknown }) => {
      if (!c1) throw new Unreadable('It lacks c1.');
      return c1;
    };
    const question = { messages: [{ role: 'user' as const, content }], name: 'verdicts', schema: {}, read };
    return { requests, asked: askStructured({ complete }, question, { role: 'judge' }) };
  }

  it('asks again, saying why, and keeps every answer', async () => {
    const { asked, requests } = ask([{ text: '{}' }, { text: FAIL }]);
    expect(await asked).toEqual({ value: { score: 0 }, raw: ['{}', FAIL] });
    expect(requests[1]?.messages).toEqual([{ role: 'user', content: expect.stringMatching(/^Judge this.*lacks c1/s) }]);
  });

  it('names the length limit, even when what came is whole', async () => {
    await expect(ask([{ text: PASS, finishReason: 'length' }]).asked).rejects.toMatchObject({
      fault: { source: 'judge', kind: 'misbehaviour', message: expect.stringContaining('length limit') },
    });
  });

  it.each([PASS, JSON.stringify(JSON.stringify(JSON.parse(PASS), null, 2))])('never takes an echo of %s', (said) =>
    expect(ask([{ text: `It wrote ${PASS}, but it fails.` }], `Agent: ${said}`).asked).rejects.toThrow('copied'),
  );

  it('takes no answer to a truncated prompt, and does not ask again', async () => {
    const { asked, requests } = ask([{ text: PASS, promptTokens: 2048 }], 'word '.repeat(20_000));
    await expect(asked).rejects.toThrow('truncated');
    expect(requests).toHaveLength(1);
  });
});

it.each([
  ['a prompt half as long again as the window', 'word '.repeat(6000), 4096, true],
  ['Chinese', '我想退货因为鞋子太小了'.repeat(2000), 2048, true],
  ['a whole prompt', "I don't want it. ".repeat(1000), 5000, false],
  ['padding', ' '.repeat(1e5), 1100, false],
  ['a server that reports a fixed count', 'word '.repeat(6000), 100, false],
])('wasTruncated: %s', (_, content, tokens, expected) => {
  expect(wasTruncated([{ role: 'user', content }], tokens)).toBe(expected);
});
