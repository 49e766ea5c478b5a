import { fileURLToPath } from 'node:url';
import { runInNewContext } from 'node:vm';
import { expect, it } from '@jest/globals';
import { rolldown } from 'rolldown';

it('imports nothing at run time, and loads without the globals of Node', async () => {
  const input = fileURLToPath(new URL('index.ts', import.meta.url));
  const imported: string[] = [];
  const bundle = await rolldown({ input, external: (id) => !/^[./]/.test(id) && imported.push(id) > 0 });
  const { output } = await bundle.generate({ format: 'iife', name: 'wording' });
  await bundle.close();

  expect(imported).toEqual([]);
  expect(output[0].code).not.toMatch(/\b(process\.|Buffer\b|require\()/);
  expect(runInNewContext(`${output[0].code}; wording.percent(1, 2)`)).toBe('50%');
});
