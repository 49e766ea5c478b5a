import { expect, it } from '@jest/globals';
import * as fc from 'fast-check';
import { REDACTION_MARK, Redactor } from './redactor.ts';
import { excerpt } from './call-error.ts';

it('removes a key as it is, in JSON and in a URL', () =>
  fc.assert(
    fc.property(fc.string({ minLength: 12 }), (apiKey) => {
      const redactor = Redactor.of({ apiKey });
      const echoes = [apiKey, JSON.stringify(apiKey).slice(1, -1), encodeURIComponent(apiKey), encodeURI(apiKey)];
      return echoes.every((echo) => redactor.text(`«${echo}»`) === '«[redacted]»');
    }),
    { seed: 1 },
  ));

it("removes a header's token or cookie that is echoed alone", () => {
  const redactor = Redactor.of({
    headers: { authorization: 'Token abcdef123456', cookie: 'a=1; session=zyxwvu987654' },
  });
  expect(redactor.plain({ abcdef123456: ['zyxwvu987654', 1] })).toEqual({ '[redacted]': ['[redacted]', 1] });
});

it.each(['none', 'anything'])('leaves the placeholder %s alone', (apiKey) => {
  expect(Redactor.of({ apiKey }).text('I found none. Is there anything else?')).not.toContain('redacted');
});

it('leaves no part of a key at the end of an excerpt', () => {
  expect(excerpt(`${'x'.repeat(490)}sk-0123456789`, new Redactor(['sk-0123456789']))).not.toContain('sk-');
});

it.each([
  ['Authorization', 'open-sesame', true],
  ['X-Api-Key', 'open-sesame', true],
  ['apikey', 'open-sesame', true],
  ['Ocp-Apim-Subscription-Key', 'open-sesame', true],
  ['CF-Access-Client-Secret', 'open-sesame', true],
  ['xAuthToken', 'open-sesame', true],
  ['X-Session-Id', 'open-sesame', true],
  ['X-Shop', 'Bearer abc123def', true],
  ['X-Shop', '9f86d081884c7d659a2feaa0c55ad015', true],
  ['X-User-Id', 'eyJhbGciOiJub25lIn0.e30.', true],
  ['X-Account', 'ACC-778899', false],
  ['X-Brand', 'Shoe shop', false],
  ['X-Plan', 'Basic membership', false],
  ['X-Author', 'Sam Rivera', false],
  ['X-Animal', 'a monkey or a turkey', false],
  ['X-Auth-User', 'sam@example.com', false],
  ['Idempotency-Key', 'order-1042', false],
  ['X-Tenant-Id', '3f2b8c1e-5d4a-4e6f-9a7b-1c2d3e4f5a6b', false],
  ['X-Store', 'lisbon-city-centre-2026', false],
])('takes the header %s: %s for a secret: %s', (name, value, isSecret) => {
  expect(Redactor.of({ headers: { [name]: value } }).text(value) !== value).toBe(isSecret);
  expect(Redactor.of({ headers: { [name]: value }, secretHeaders: [name] }).text(value)).toBe('[redacted]');
});

it('removes a Basic password, a key that Markdown escaped, and one given as a number', () => {
  const headers = { authorization: `Basic ${btoa('sam:open-sesame')}`, 'x-passcode': '12345678' };
  const redactor = Redactor.of({ apiKey: 'sk_live_abc', headers });
  expect(redactor.plain(['open-sesame', 'sk\\_live\\_abc', 12345678])).toEqual(Array(3).fill('[redacted]'));
});

it('removes a token that another redactor learns later', () => {
  const keys = new Redactor([]);
  const redactor = new Redactor([], [keys]);
  keys.learn('granted-token');
  expect(redactor.text('granted-token')).toBe('[redacted]');
});

it('leaves nothing of a secret, and all else, wherever the text is cut', () =>
  fc.assert(
    fc.property(fc.uniqueArray(fc.nat(24)), (cuts) => {
      const text = 'Use SK-0123456789 today.';
      const ends = [0, ...cuts.toSorted((a, b) => a - b), text.length];
      const pieces = new Redactor(['SK-0123456789']).pieces(ends.slice(1).map((end, at) => text.slice(ends[at], end)));
      expect(pieces.join('').replaceAll(REDACTION_MARK, '#')).toMatch(/^Use #+ today\.$/);
    }),
    { seed: 1 },
  ));

const KEY = 'sk-live-abcdef1234567890';

it.each([
  'sk\\-live\\-abcdef1234567890',
  'sk-**live**-abcdef1234567890',
  'sk\u2011live\u2011abcdef1234567890',
  'sk-live-abcdef\n1234567890',
  'sk-live-abcdef\\n1234567890',
  'sk-live-abcd ef12 3456 7890',
  'sk-<b>live</b>-abc<!-- x -->def&shy;1234567890',
  'sk-[live](https://shop.example)-abcdef1234567890',
  '&#115;k&#x2d;live%2Dabcdef123456789&#48;',
  'ｓｋ-𝐥𝐢𝐯𝐞-abc\u200bdef123456789𝟎',
])('removes a key that is written as %j', (written) => {
  const redactor = new Redactor([KEY]);
  expect(redactor.json(`Use ${written} or <${written}>.`)).toBe(`Use ${REDACTION_MARK} or <${REDACTION_MARK}>.`);
});

it('removes a key with any marks in it, wherever the text is cut', () =>
  fc.assert(
    fc.property(
      fc.array(fc.constantFrom('', '**', '\\', '\n', '`', '<i>', '\u00ad'), { minLength: 23, maxLength: 23 }),
      fc.nat(60),
      (marks, cut) => {
        const text = `Use ${KEY.replace(/./g, (character, at: number) => character + (marks[at] ?? ''))} today.`;
        const pieces = new Redactor([KEY]).pieces([text.slice(0, cut), text.slice(cut)]);
        expect(pieces.join('').replaceAll(REDACTION_MARK, '#')).toMatch(/^Use #+ today\.$/);
      },
    ),
    { seed: 1 },
  ));

it.each([
  ['not-needed', 'That is not needed.', false],
  ['not_needed', 'That is not needed.', false],
  ['password!', 'Reset your password.', false],
  ['12345678', 'It costs 123,456.78.', false],
  [KEY, 'Keys start with sk-**live**-abc.', false],
  ['open-sesame', 'Say **open**\\-ses\name.', true],
  ['open-sesame', 'Say open\u2011sesame.', true],
])('finds %s in %j: %s', (secret, text, isFound) => {
  expect(new Redactor([secret]).json(text) !== text).toBe(isFound);
});
