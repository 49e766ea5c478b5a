import { mkdirSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { afterAll } from '@jest/globals';
import { removeFolder, tempFolder } from '@greenroom/testing';

/** Gives a function that writes a file in a folder of this test file's own, and returns its path. */
export function useScratch(): (name: string, content: string | Uint8Array) => string {
  const folder = tempFolder();
  afterAll(() => removeFolder(folder));
  return (name, content) => {
    mkdirSync(dirname(join(folder, name)), { recursive: true });
    writeFileSync(join(folder, name), content);
    return join(folder, name);
  };
}
