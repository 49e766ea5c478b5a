import { createWriteStream } from 'node:fs';
import { rename, rm } from 'node:fs/promises';
import { pipeline } from 'node:stream/promises';

/** Writes to a temporary file and renames it, so that a download that is cut off leaves no partial file. */
export async function saveAtomically(bytes: ReadableStream, file: string, mode?: number): Promise<void> {
  const partial = `${file}.${process.pid}.part`;
  try {
    await pipeline(bytes, createWriteStream(partial, { mode, flush: true }));
    await rename(partial, file);
  } finally {
    await rm(partial, { force: true });
  }
}
