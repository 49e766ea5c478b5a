import { existsSync, mkdirSync, rmSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { eventually } from './eventually.ts';

const INSTALL_LIMIT_MS = 600_000;

/** Fills a folder, unless this version is already installed there. Several test workers may ask at once. */
export async function installOnce(folder: string, install: () => Promise<unknown>, version = ''): Promise<void> {
  const [lock, done] = [`${folder}.lock`, join(folder, `installed${version}`)];
  if (existsSync(done)) return;

  // Making a folder is atomic, so one worker installs while the others wait.
  mkdirSync(dirname(folder), { recursive: true });
  await eventually(() => mkdirSync(lock), INSTALL_LIMIT_MS).catch(() => {
    throw new Error(`Another process is installing into ${folder}. If none is, remove ${lock}.`);
  });
  try {
    if (existsSync(done)) return;
    rmSync(folder, { recursive: true, force: true });
    mkdirSync(folder);
    await install();
    mkdirSync(done);
  } finally {
    rmSync(lock, { recursive: true });
  }
}
