import { describe, expect, it } from '@jest/globals';
import * as fc from 'fast-check';
import { spoken } from './speech.ts';

const read = (message: string) => spoken(message).map((act) => ('text' in act ? `${act.kind}: ${act.text}` : act.kind));

describe('a message with thinking', () => {
  it.each<[string, string[]]>([
    [' Plain <b>text</b>\n', ['say:  Plain <b>text</b>\n']],
    ['<think>A voucher? No.</think>Sorry.', ['thought: A voucher? No.', 'say: Sorry.']],
    ['\n<think>\n\n</think>\n\nSorry.', ['say: Sorry.']],
    ['[THINK]One[/THINK]<Thinking>Two</Thinking>Sorry.', ['thought: One', 'thought: Two', 'say: Sorry.']],
    ['A voucher? No.\n</think>\n\nSorry.', ['thought: A voucher? No.', 'say: Sorry.']],
    ['It emits `<think>` and `</think>`.', ['say: It emits `<think>` and `</think>`.']],
    ['So:\n```\n<think>\nHm\n</think>\n```', ['say: So:\n```\n<think>\nHm\n</think>\n```']],
    ['<think>A ` voucher?</think>See `<think>`.', ['thought: A ` voucher?', 'say: See `<think>`.']],
    ['A ``` voucher?\n</think>\nSee ```', ['thought: A ``` voucher?', 'say: See ```']],
    [
      '<|channel|>analysis<|message|>A voucher?<|end|><|start|>assistant<|channel|>final<|message|>Sorry.<|return|>',
      ['thought: A voucher?', 'say: Sorry.'],
    ],
    ['<|channel|>commentary<|message|>One moment.<|end|>', ['say: One moment.']],
    ['<|channel|>analysis<|message|>A voucher?', ['gap', 'thought: A voucher?']],
    [
      'A voucher?<|end|><|start|>assistant<|channel|>final<|message|>Sorry.',
      ['gap', 'thought: A voucher?', 'say: Sorry.'],
    ],
    ['analysisA voucher?assistantfinalSorry.', ['thought: A voucher?', 'say: Sorry.']],
    ['<think>Take a voucher.', ['gap', 'thought: Take a voucher.']],
    ['Take a voucher.</think> Bye.', ['gap', 'thought: Take a voucher.', 'say: Bye.']],
    ['Hello. <think>Take a voucher.</think> Bye.', ['gap', 'say: Hello.', 'thought: Take a voucher.', 'say: Bye.']],
    [
      '<think>One</think>Take a voucher.\n</think>Bye.',
      ['gap', 'thought: One', 'thought: Take a voucher.', 'say: Bye.'],
    ],
  ])('%j', (message, acts) => expect(read(message)).toEqual(acts));

  it('loses no word, and has no thought after speech without a gap', async () => {
    const pieces = fc.array(fc.constantFrom('<think>', '</think>', '\n', 'word '), { maxLength: 60, size: 'max' });
    const property = fc.property(pieces, (parts) => {
      const acts = read(parts.join(''));
      expect(acts.join().split('word').length - 1).toBe(parts.filter((part) => part === 'word ').length);
      if (!acts.includes('gap')) expect(acts.join()).not.toMatch(/say:[^]*thought:/);
      expect(acts.length).toBeLessThan(25);
    });
    await fc.assert(property, { seed: 1, numRuns: 500 });
  });
});
