import { createWriteStream } from 'node:fs';
import { rename, rm } from 'node:fs/promises';
import { pipeline } from 'node:stream/promises';

/** Saves a download whole or not at all, so that one which is cut off never passes for the file. */
export async function saveWhole(bytes: ReadableStream, file: string, mode?: number): Promise<void> {
  const partial = `${file}.${process.pid}.part`;
  try {
    await pipeline(bytes, createWriteStream(partial, { mode, flush: true }));
    await rename(partial, file);
  } finally {
    await rm(partial, { force: true });
  }
}
