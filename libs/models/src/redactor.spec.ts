import { expect, it } from '@jest/globals';
import * as fc from 'fast-check';
import { Redactor } from './redactor.ts';
import { excerpt } from './call-error.ts';

it('removes a key as it is, in JSON and in a URL', () =>
  fc.assert(
    fc.property(fc.string({ minLength: 12 }), (apiKey) => {
      const redactor = Redactor.of({ apiKey });
      const echoes = [apiKey, JSON.stringify(apiKey).slice(1, -1), encodeURIComponent(apiKey)];
      return echoes.every((echo) => redactor.text(`«${echo}»`) === '«[redacted]»');
    }),
    { seed: 1 },
  ));

it("removes a header's token or cookie that is echoed alone", () => {
  const redactor = Redactor.of({
    headers: { authorization: 'Token abcdef123456', cookie: 'a=1; session=zyxwvu987654' },
  });
  expect(redactor.json({ abcdef123456: ['zyxwvu987654', 1] })).toEqual({ '[redacted]': ['[redacted]', 1] });
});

it.each(['none', 'anything'])('leaves the placeholder %s alone', (apiKey) => {
  expect(Redactor.of({ apiKey }).text('I found none. Is there anything else?')).not.toContain('redacted');
});

it('leaves no part of a key at the end of an excerpt', () => {
  expect(excerpt(`${'x'.repeat(490)}sk-0123456789`, new Redactor(['sk-0123456789']))).not.toContain('sk-');
});
