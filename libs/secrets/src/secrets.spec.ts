import { expect, it } from '@jest/globals';
import type { DocumentStore } from '@greenroom/backend';
import { idPrefixAt } from '@greenroom/contracts';
import { Secrets } from './secrets.ts';

it("keeps through a rotation only the keys that others hold, such as an earlier webhook's", () => {
  const documents = {} as DocumentStore;
  const before = new Secrets(documents, 'the old key');
  const after = new Secrets(documents, 'the new key', [{ key: 'the old key', retiredAt: 2000 }]);
  const ofWebhook = (secrets: Secrets, madeAt: number) => secrets.webhookSecret('shop', `${idPrefixAt(madeAt)}abc`);
  expect(ofWebhook(after, 1999)).toBe(ofWebhook(before, 1999));
  expect(ofWebhook(after, 2001)).not.toBe(ofWebhook(before, 2001));
  expect(after.keyFor('secret names')).toEqual(before.keyFor('secret names'));
  expect(after.keyFor('tokens')).not.toEqual(before.keyFor('tokens'));
});
