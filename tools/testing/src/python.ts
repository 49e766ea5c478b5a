import { execFile } from 'node:child_process';
import { hash } from 'node:crypto';
import { globSync, readFileSync } from 'node:fs';
import { basename, join } from 'node:path';
import { promisify } from 'node:util';
import { installOnce } from './install-once.ts';
import { ROOT } from './scratch.ts';

/** Each `NAME.txt` here pins the packages of one virtual environment. */
const REQUIREMENTS = join(ROOT, 'tools', 'testing', 'python');

const run = (command: string, ...args: string[]) => promisify(execFile)(command, args, { cwd: ROOT });

export const pythonEnvironments = (): string[] =>
  globSync('*.txt', { cwd: REQUIREMENTS }).map((file) => basename(file, '.txt'));

/** The `python` of a virtual environment, which is installed on first use and again when its requirements change. */
export async function pythonWith(name: string): Promise<string> {
  const requirements = join(REQUIREMENTS, `${name}.txt`);
  const folder = join(ROOT, '.cache', 'venvs', name);
  const python = join(folder, 'bin', 'python');
  const install = async () => {
    await run('python3', '-m', 'venv', folder);
    await run(python, '-m', 'pip', 'install', '-q', '-r', requirements);
  };
  // A virtual environment holds its own path, so it does not survive a move.
  await installOnce(folder, install, hash('sha256', folder + readFileSync(requirements, 'utf8')));
  return python;
}
