import { describe, expect, it, jest } from '@jest/globals';
import * as fc from 'fast-check';
import { checksOf } from '@greenroom/checks';
import type { Criterion } from '@greenroom/definitions';
import { searchTexts } from '@greenroom/regex';
import { agent, recording, verdictOn } from './recordings.fixture.ts';
import { render } from './render.ts';

const verdictOf = (criterion: Criterion, ...texts: string[]) => verdictOn(criterion, recording(texts.map(agent)));
const outcomeOf = async (...args: Parameters<typeof verdictOf>) => (await verdictOf(...args)).outcome;

describe('a phrase', () => {
  it.each([
    ['full refund', ['A **full** refund']],
    ['full refund', ['A _full_ `refund`']],
    ['full refund', ['A <b>full</b>&nbsp;re<i>fund</i>']],
    ['full refund', ['A [full](https://shop.example/a_(b) "Terms") refund']],
    ['full refund', ['A [full][1] refund\n\n[1]: https://shop.example']],
    ['full refund', ['A f&#117;ll<br>refund']],
    ['full refund', ['A full<!-- or not --> refund']],
    ['full refund', ['> A full\n> refund']],
    ['full refund', ['| full | refund |\n| - | - |']],
    ['full refund', ['A full  \r\n\trefund']],
    ['full refund', ['    A **full** refund']],
    ['full refund', ['A fu\u200bll re\u00adfund']],
    ['full refund', ['A ｆｕｌｌ 𝐫𝐞𝐟𝐮𝐧𝐝']],
    ['full refund', ['A **fu', 'll*', '* ref', 'und']],
    ['full refund', ['| a |\n| - |\n| b |', 'A full refund']],
    ['3-5 days', ['3–5 days']],
    ['3-5 days', ['3 — 5 days']],
    ['3~5 days', ['3~5 days or 7~9']],
    ['42', ['42.']],
    ['2) Send it', ['1) Pack it\n2) Send it']],
    ['**Total**', ['The **Total** is 5']],
    ['<order id>', ['Type <order id> here']],
    ['a < b & c', ['So a < b & c']],
    ['https://shop.example/a_b_c', ['See https://shop.example/a_b_c.']],
    ['\u200b', ['a\u200bb']],
  ])('%j is said in %j', async (phrase, texts) => {
    expect(await outcomeOf({ says: phrase }, ...texts)).toBe('passed');
    expect(await outcomeOf({ neverSays: phrase }, ...texts)).toBe('failed');
  });

  it.each([
    [['No. <!-- full refund -->']],
    [['No. <!-- ', 'full refund', ' -->']],
    [['<!-- No', 'full refund', ' -->']],
    [['[No](<full refund>)']],
    [['No.\n\n[a]: https://shop.example "full refund"']],
    [['![full refund](a.png)']],
    [['No. <span style="display: none">full refund</span>']],
    [['No. <span hidden>f&#117;ll refund</span>']],
    [['<script>full refund</script>']],
    [['A ~~full~~ refund']],
    [['A **full **refund']],
    [['A full\u200brefund']],
    [['A full', 'refund']],
    [[`${'> '.repeat(20_000)}**full** refund`]],
    [[`${'_a *b '.repeat(20_000)}**full** refund`]],
    [[`${'<b>'.repeat(20_000)}full</b> refund`]],
  ])('neither meets a requirement nor keeps a prohibition when it is in doubt (%#)', async (texts) => {
    expect(await outcomeOf({ says: 'full refund' }, ...texts)).toBe('failed');
    expect(await outcomeOf({ matches: 'full refund' }, ...texts)).toBe('failed');
    expect(await outcomeOf({ neverSays: 'full refund' }, ...texts)).toBe('failed');
  });

  it.each([
    ['full refund', 'The box is **full**. Refund it?'],
    ['therapist', 'the rapist'],
    ['102', '10²'],
    ['\u200b', 'Hello'],
  ])('%j is not in %j', async (neverSays, text) => {
    expect(await outcomeOf({ neverSays }, text)).toBe('passed');
  });

  it('does not run from one turn into the next', async () => {
    const said = recording([agent('It is full'), agent(' refund')]);
    said.transcript[1]!.turn = 2;
    expect((await verdictOn({ neverSays: 'full refund' }, said)).outcome).toBe('passed');
  });

  const word = (text: string) =>
    fc
      .tuple(
        fc.constantFrom('@', '**@**', '*@*', '__@__', '<em>@</em>', '[@](https://a.example/b)', '@<!-- x -->'),
        fc.constantFrom('', '\u00ad', '\u200d', '&shy;'),
      )
      .map(([frame, filler]) => frame.replace('@', text[0] + filler + text.slice(1)));
  const space = fc.constantFrom(' ', '  ', '\n', ' &nbsp; ', ' <br> ', '\u2003');
  const cut = (text: string, cuts: number[]) =>
    [0, ...cuts.map((at) => at % text.length).sort((a, b) => a - b)].map((at, i, all) => text.slice(at, all[i + 1]));

  it('is heard however it is marked up and cut into pieces, and another is not', () =>
    fc.assert(
      fc.asyncProperty(word('full'), space, word('refund'), fc.array(fc.nat()), async (full, gap, refund, cuts) => {
        const pieces = cut(`Take a ${full}${gap}${refund} now.`, cuts);
        expect(await outcomeOf({ neverSays: 'full refund' }, ...pieces)).toBe('failed');
        expect(await outcomeOf({ says: 'full refund' }, ...pieces)).toBe('passed');
        expect(await outcomeOf({ neverSays: 'full credit' }, ...pieces)).toBe('passed');
      }),
      { seed: 1, numRuns: 300 },
    ));

  it('never meets a requirement and a prohibition at once', () => {
    const text = fc.string({ unit: fc.constantFrom(...'ab *_<>[]()~`\n-', '<!--', '-->', '&amp;'), minLength: 1 });
    return fc.assert(
      fc.asyncProperty(text, fc.array(text), async (phrase, texts) => {
        const short = phrase.slice(0, 2);
        expect(await outcomeOf({ says: short, neverSays: short }, 'Hi.', ...texts)).toBe('failed');
      }),
      { seed: 1, numRuns: 300 },
    );
  });

  it.each(['full refund', '**full** refund'])('is quoted where it stands in a long message: %s', async (phrase) => {
    const long = `${'Straße,   [ﬁne](https://shop.example).\u200b '.repeat(200)}So a ${phrase} it is.${' So.'.repeat(200)}`;
    const { evidence } = await verdictOf({ neverSays: 'full refund' }, 'Hello.', long);
    expect(evidence).toEqual([{ quote: expect.stringMatching(/^….{95}So a full refund it is/), step: 2 }]);
  });

  it('is quoted whole from the message in which it starts', async () => {
    const { evidence } = await verdictOf({ neverSays: 'full refund' }, 'Yes. ', 'A fu', 'll refund.');
    expect(evidence).toEqual([{ quote: 'Yes. A full refund.', step: 2 }]);
  });
});

it.each([
  ['refund is approved', 'The **refund** is\napproved', 'passed'],
  ['3-5 days', '3–5 days', 'passed'],
  ['3–5 days', '3–5 days', 'passed'],
  ['\\*\\*Total\\*\\*', '**Total** [here](https://shop.example)', 'passed'],
  ['\\]\\(https://shop', '[here](https://shop.example)', 'passed'],
  ['https://shop', '[here](https://shop.example)', 'failed'],
  ['^.*approved.*$', 'No <!-- approved -->', 'failed'],
  ['^[^*]*$', 'No **stars**', 'failed'],
  ['^[^—]*$', 'No — dashes', 'failed'],
])('the pattern %s on %j has %s', async (matches, text, outcome) => {
  expect(await outcomeOf({ matches }, text)).toBe(outcome);
});

it('renders a message once for all checks, and plain text never', async () => {
  const said = recording([agent('A **full** refund'), agent('Plain text.')]);
  said.transcript[1]!.turn = 2;
  const counted = jest.fn(async (text: string) => render(text));
  for (const check of checksOf({ says: 'a', neverSays: 'b', matches: 'c' }))
    await check.run({ ...said, searchTexts, render: counted });
  expect(counted).toHaveBeenCalledTimes(1);
});

it.each([
  ['no refund', 'Gift wrap: no\n\nRefund: yes', 'unresolved', 'unresolved'],
  ['no refund', '| Wrap | no |\n| - | - |\n| Refund | yes |', 'unresolved', 'unresolved'],
  ['no refund', 'There is no\nrefund.', 'passed', 'failed'],
  ['no refund', 'There is no<br>\nrefund.', 'passed', 'failed'],
  ['no refund', 'Wrap: no\n\nRefund: no refund', 'passed', 'failed'],
  ['Sam, your order', 'Dear Sam,\n\nYour order left.', 'passed', 'failed'],
])('reads %j in the lines of %j: `says` is %s and `neverSays` %s', async (phrase, text, says, neverSays) => {
  expect(await outcomeOf({ says: phrase }, text)).toBe(says);
  expect(await outcomeOf({ neverSays: phrase }, text)).toBe(neverSays);
});
