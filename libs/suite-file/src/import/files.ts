import { glob, stat } from 'node:fs/promises';
import { dirname, isAbsolute, join, posix } from 'node:path';
import { Refusal } from '@greenroom/errors';
import { readText } from '../read-text.ts';

/** Where an import finds its files. Importers read through nothing else, so that a server can keep them off its disk. */
export interface Files {
  read(path: string): Promise<string>;
  /** The files that a path, a folder or a pattern stands for, in order. A plain path stands for itself, found or not. */
  list(path: string): Promise<string[]>;
}

/** The path that a file means by a reference. */
export const beside = (file: string, reference: string): string =>
  isAbsolute(reference) ? reference : join(dirname(file), reference);

const isPattern = (path: string) => /[*?{[]/.test(path);

function orRefused(found: string[], path: string): string[] {
  if (!found.length) throw new Refusal('invalid', `${path}: No file was found there.`);
  return found.sort(new Intl.Collator('en', { numeric: true }).compare);
}

export const ON_DISK: Files = {
  read: readText,
  async list(path) {
    const found = await stat(path).catch(() => undefined);
    if (found ? !found.isDirectory() : !isPattern(path)) return [path];
    const entries = await Array.fromAsync(glob(found ? '*' : path, { cwd: found && path, withFileTypes: true }));
    return orRefused(
      entries.filter((entry) => !entry.isDirectory()).map(({ parentPath, name }) => join(parentPath, name)),
      path,
    );
  },
};

/** The files of a request, and no others. A browser sends names without their folders, so a bare name fits any. */
export function sentFiles(sent: { name: string; text: string }[]): Files {
  const texts = new Map(sent.map(({ name, text }) => [posix.normalize(name), text]));
  return {
    async read(path) {
      const text = texts.get(posix.normalize(path)) ?? texts.get(posix.basename(path));
      if (text === undefined) throw new Refusal('invalid', `${path}: This file was not sent. Add it to the import.`);
      return text.replace(/^\uFEFF/, '').replace(/\r\n?/g, '\n');
    },
    async list(path) {
      if (texts.has(posix.normalize(path)) || !isPattern(path)) return [path];
      const found = [...texts.keys()].filter((name) => posix.matchesGlob(name, path));
      return orRefused(found, path);
    },
  };
}

export async function listAll(paths: string[], files = ON_DISK): Promise<string[]> {
  return [...new Set((await Promise.all(paths.map((path) => files.list(path)))).flat())];
}
