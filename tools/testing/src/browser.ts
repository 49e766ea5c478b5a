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

/** A headless Chromium: the one that CHROMIUM names, or else the one on PATH. */
export async function launchBrowser(): Promise<Browser> {
  const executablePath = process.env.CHROMIUM ?? NAMES.map(findOnPath).find(Boolean);
  if (!executablePath)
    throw new Error('Browser tests need Chromium or Chrome. Put it on PATH, or name it in CHROMIUM.');
  const { chromium } = await import('playwright-core');
  return chromium.launch({ executablePath, args: QUIET });
}
