import { readFile, stat } from 'node:fs/promises';
import { Refusal } from '@greenroom/errors';

const MAX_FILE_MIB = 64;

const NOT_UTF8 = 'This file is not UTF-8 text. Save it as UTF-8.';

const CAUSES: Record<string, string> = {
  ENOENT: 'There is no such file.',
  EISDIR: 'This is a folder. Name a file.',
  EACCES: 'You may not read this file.',
  ERR_ENCODING_INVALID_ENCODED_DATA: NOT_UTF8,
};

export async function readText(path: string): Promise<string> {
  try {
    if ((await stat(path)).size > MAX_FILE_MIB * 2 ** 20)
      throw new Error(`A file may hold at most ${MAX_FILE_MIB} MiB. Split it.`);
    const text = new TextDecoder('utf-8', { fatal: true }).decode(await readFile(path));
    if (text.includes('\0')) throw new Error(NOT_UTF8);
    return text.replace(/\r\n?/g, '\n');
  } catch (error) {
    const { code = '', message } = error as NodeJS.ErrnoException;
    throw new Refusal('invalid', `${path}: ${CAUSES[code] ?? message}`);
  }
}
