import { randomUUID } from 'node:crypto';
import { accessSync, constants, createWriteStream, fstatSync, statSync, type BigIntStats } from 'node:fs';
import { chmod, copyFile, link, rename, rm } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { dirname, join, resolve } from 'node:path';
import { Readable } from 'node:stream';
import { pipeline } from 'node:stream/promises';
import { Refusal } from '@greenroom/errors';
import { isSameFile, realPathOf, statOf } from './identity.ts';

interface WriteOptions {
  /** False to refuse a file that exists. */
  replace?: boolean;
  /** Default: that of the file which is replaced. */
  mode?: number;
}

const DESCRIPTOR = /^\/(dev|proc\/[^/]+)\/fd\//;

const codeOf = (error: unknown) => (error as NodeJS.ErrnoException).code;

function isWritable(path: string): boolean {
  try {
    accessSync(path, constants.W_OK);
    return true;
  } catch {
    return false;
  }
}

/** Standard output or error, if the file is one of them. Opening it anew would overwrite what was printed there. */
const ownStream = (file: BigIntStats | undefined) =>
  [process.stdout, process.stderr].find(({ fd }) => isSameFile(file, fstatSync(fd, { bigint: true })));

/** Whether the path is a pipe, a device or an open descriptor, which is written to and never replaced. */
export function isStream(path: string): boolean {
  const file = statOf(path);
  if (!file || file.isDirectory()) return false;
  return !file.isFile() || DESCRIPTOR.test(resolve(path)) || ownStream(file) !== undefined;
}

/** Writes every file that a command makes. The file is replaced whole or not at all, and a symbolic link is followed. */
export async function writeOutput(
  path: string,
  content: string | ReadableStream,
  options: WriteOptions = {},
): Promise<void> {
  const bytes = typeof content === 'string' ? Readable.from([content]) : Readable.fromWeb(content);
  try {
    if (!isStream(path)) return await replaceFile(realPathOf(path), bytes, options);
    const own = ownStream(statOf(path));
    await (own ? pipeline(bytes, own, { end: false }) : pipeline(bytes, createWriteStream(path, { flags: 'a' })));
  } catch (error) {
    throw new Refusal('unavailable', `Cannot write ${path}: ${(error as Error).message}`);
  }
}

async function replaceFile(file: string, bytes: Readable, { replace = true, mode }: WriteOptions): Promise<void> {
  const permissions = mode ?? statSync(file, { throwIfNoEntry: false })?.mode;
  const folder = isWritable(dirname(file)) ? dirname(file) : tmpdir();
  const partial = join(folder, `.greenroom-${randomUUID()}.part`);
  try {
    await pipeline(bytes, createWriteStream(partial, { flags: 'wx', mode: permissions, flush: true }));
    if (permissions !== undefined) await chmod(partial, permissions);
    // Linking, unlike renaming, fails if the file has appeared meanwhile.
    await (replace ? rename : link)(partial, file).catch((error: unknown) => {
      // A file that is mounted by itself, or lies in a read-only folder, cannot be renamed over. Some disks have no links.
      if (!['EBUSY', 'EXDEV', 'EACCES', 'EPERM', 'ENOTSUP'].includes(codeOf(error) ?? '')) throw error;
      return copyFile(partial, file, replace ? 0 : constants.COPYFILE_EXCL);
    });
  } finally {
    await rm(partial, { force: true });
  }
}
