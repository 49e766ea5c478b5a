import { expect, it } from '@jest/globals';
import * as fc from 'fast-check';
import { withInlineValues, withoutInlineSecrets } from './inline-secrets.ts';

const HOOK = 'https://shop.test/hook/9f8e7d6c5b4a39281706f5e4';

it.each<[object, Record<string, string>, object]>([
  [{ url: 'https://shop.test/a?api_key=abc&v=2' }, {}, { url: 'https://shop.test/a?api_key=<key>&v=2' }],
  [{ url: 'https://shop.test/test/a' }, { TOKEN: 'test' }, { url: 'https://shop.test/<key>/a' }],
  [{ url: HOOK }, { AGENT_URL: HOOK }, { url: 'https://shop.test/hook/<value>' }],
  [{ note: 'Use open-sesame.' }, { SHOP: 'open-sesame' }, { note: 'Use <value>.' }],
  [{ db: 'https://me:pw@db.test/a' }, { DB: 'https://me:pw@db.test/a' }, { db: '<key>' }],
  [{ auth: { password: 'pw', key: 'colour' } }, {}, { auth: { password: '<key>', key: 'colour' } }],
  [{ text: '{{message}} sage', token: '{{tools.token}}' }, { KEY: 'sage' }, { text: '{{message}} <key>' }],
])('hides the secrets of %j', (value, variables, expected) => {
  expect(withoutInlineSecrets(value, variables, (_, kind) => `<${kind}>`)).toEqual({ ...value, ...expected });
});

it('leaves ordinary variables as they are', () => {
  const variables = { SERVER: 'shop.test', LLM: 'large-model-2', ACCOUNT: 'ACC-778899', WHEN: '2025-01-01', N: '3' };
  const value = { url: 'https://shop.test/ACC-778899?n=3', model: 'large-model-2', apiVersion: '2025-01-01' };
  expect(withoutInlineSecrets(value, variables, () => 'hidden')).toEqual(value);
});

it('gives back exactly what was written', async () => {
  const text = fc.string({ unit: fc.constantFrom(...'ab1$&?=/.\\" '), maxLength: 12 });
  const property = fc.property(text, text, text, (before, KEY, SHOP) => {
    const value = { url: `https://shop.test/${before}${KEY}?key=${SHOP}`, body: [{ note: before + SHOP + KEY }] };
    const values: Record<string, string> = {};
    const hide = (secret: string) => {
      const name = `s${Object.keys(values).length}`;
      values[name] = secret;
      return `{{secret:${name}}}`;
    };
    const hidden = withoutInlineSecrets(value, { KEY, SHOP }, hide);
    expect(withInlineValues(hidden, values)).toEqual(value);
  });
  await fc.assert(property, { seed: 1, numRuns: 500 });
});
