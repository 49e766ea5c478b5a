import { expect, it } from '@jest/globals';
import { importSentFiles } from './import-sent-files.ts';

it('gives up at its time limit', async () => {
  const files = [{ name: 'a.csv', text: 'name,objective\nA,B' }];
  await expect(importSentFiles('suite', { files }, 1)).rejects.toMatchObject({ code: 'too_large' });
});
