import { execFile } from 'node:child_process';
import { promisify } from 'node:util';
import type { Browser } from 'playwright-core';
import { findOnPath } from './server-binaries.ts';

const NAMES = ['chromium', 'chromium-browser', 'google-chrome'];

// Left alone, Chromium calls its maker's servers at every start.
const QUIET = [
  '--disable-gpu',
  '--disable-quic',
  '--no-first-run',
  '--disable-background-networking',
  '--disable-component-update',
  '--disable-sync',
];

const findBrowser = () => process.env.CHROMIUM ?? NAMES.map(findOnPath).find(Boolean);

async function installBrowser(): Promise<string | undefined> {
  // The time-out has apt wait its turn when several test workers get here at once.
  const apt = (...args: string[]) => promisify(execFile)('apt-get', ['-qq', '-o', 'DPkg::Lock::Timeout=300', ...args]);
  const install = () => apt('install', '-y', '--no-install-recommends', 'chromium');
  try {
    await install().catch(() => apt('update').then(install));
  } catch (cause) {
    throw new Error('No browser was found, and apt-get could not install one. Set CHROMIUM to its path.', { cause });
  }
  return findBrowser();
}

/** A headless Chromium: the one that CHROMIUM names, the one on PATH, or else Debian's, installed on first use. */
export async function launchBrowser(): Promise<Browser> {
  const { chromium } = await import('playwright-core');
  return chromium.launch({ executablePath: findBrowser() ?? (await installBrowser()), args: QUIET });
}
