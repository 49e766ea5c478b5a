// Tells whether two paths name one file, however they are spelt or linked.
import { lstatSync, readlinkSync, realpathSync, statSync, type BigIntStats } from 'node:fs';
import { basename, dirname, isAbsolute, join, sep } from 'node:path';

const IGNORES_CASE = ['darwin', 'win32'].includes(process.platform);

/** Nothing for a path that cannot be reached. */
export function statOf(path: string): BigIntStats | undefined {
  try {
    return statSync(path, { bigint: true });
  } catch {
    return undefined;
  }
}

export const isSameFile = (a?: BigIntStats, b?: BigIntStats): boolean =>
  a !== undefined && a.ino !== 0n && a.dev === b?.dev && a.ino === b.ino;

/** The path with every symbolic link followed, also when the file or its folders do not exist yet. */
export function realPathOf(path: string): string {
  try {
    return realpathSync.native(path);
  } catch (error) {
    if ((error as NodeJS.ErrnoException).code !== 'ENOENT' || dirname(path) === path) throw error;
  }
  const folder = realPathOf(dirname(path));
  const file = join(folder, basename(path));
  if (!lstatSync(file, { throwIfNoEntry: false })?.isSymbolicLink()) return file;
  const target = readlinkSync(file);
  return realPathOf(isAbsolute(target) ? target : folder + sep + target);
}

export function isSamePath(a: string, b: string): boolean {
  const [first, second] = [statOf(a), statOf(b)];
  if (first ?? second) return isSameFile(first, second);
  const spelling = (path: string) => (IGNORES_CASE ? realPathOf(path).toLowerCase() : realPathOf(path));
  return spelling(a) === spelling(b);
}
