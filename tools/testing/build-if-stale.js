// Jest's set-up for end-to-end tests: builds whatever was not built from the present sources.
import { execFileSync } from 'node:child_process';
import { createHash } from 'node:crypto';
import { existsSync, globSync, readFileSync, statSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';

const ROOT = join(import.meta.dirname, '..', '..');
const SHARED = ['libs/*/src/**', 'package.json', 'package-lock.json', 'tsconfig.base.json'];
const SOURCES = {
  cli: [...SHARED, 'apps/cli/**', 'services/**', 'rolldown.config.ts'],
  web: [...SHARED, 'apps/web/**'],
};

export default function buildIfStale() {
  for (const [name, patterns] of Object.entries(SOURCES)) {
    // Every build empties its folder, so a stamp cannot outlive the build that it describes.
    const stamp = join(ROOT, 'dist', name, '.sources');
    const hash = hashOf(patterns);
    if (existsSync(stamp) && readFileSync(stamp, 'utf8') === hash) continue;
    execFileSync('npm', ['run', '-s', `build:${name}`], {
      cwd: ROOT,
      stdio: 'inherit',
      // Jest sets this to `test`, with which Vite would bundle React's development build.
      env: { ...process.env, NODE_ENV: undefined },
    });
    writeFileSync(stamp, hash);
  }
}

/** @param {string[]} patterns */
function hashOf(patterns) {
  const hash = createHash('sha256');
  for (const file of globSync(patterns, { cwd: ROOT }).sort()) {
    const path = join(ROOT, file);
    if (!file.endsWith('.spec.ts') && statSync(path).isFile()) hash.update(`${file}\0`).update(readFileSync(path));
  }
  return hash.digest('hex');
}
