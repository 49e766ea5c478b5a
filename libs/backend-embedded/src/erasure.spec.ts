import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { afterAll, expect, it } from '@jest/globals';
import { EMPTY } from '@greenroom/backend';
import { removeFolder, tempFolder } from '@greenroom/testing';
import { openEmbedded } from './embedded-backend.ts';

const dataDir = tempFolder();
afterAll(() => removeFolder(dataDir));

it('leaves no copy of an erased row behind, also of one that SQLite had moved between pages', async () => {
  const backend = await openEmbedded({ dataDir, subscriptions: {}, onFailure() {} });
  const names = Array.from({ length: 40 }, (_, index) => `${index}-${index % 2 ? 'erased' : 'kept'}`);
  await Promise.all(
    Array.from({ length: 2000 }, (_, index) => {
      const name = names[(index * 7) % names.length]!;
      const event = {
        type: 'CustomerSpoke',
        data: { turn: 1, text: name.repeat(index % 50), status: 'scripted' },
      } as const;
      const stream = { tenant: 'shop', stream: `attempt/${name}.${(index * 7919) % 2003}` };
      return backend.log.append(stream, EMPTY, [event], { actor: 'test', causation: 'test' });
    }),
  );
  for (const name of names.filter((one) => one.endsWith('erased'))) await backend.log.erase('shop', `attempt/${name}`);
  await backend.close();

  const bytes = readdirSync(dataDir)
    .map((name) => readFileSync(join(dataDir, name), 'latin1'))
    .join();
  expect(bytes.includes('kept')).toBe(true);
  expect(bytes.match(/erased/g)?.length ?? 0).toBe(0);
});
