import { execFile } from 'node:child_process';
import { existsSync, mkdirSync, readdirSync } from 'node:fs';
import { delimiter, join } from 'node:path';
import { promisify } from 'node:util';
import { installOnce } from './install-once.ts';
import { ROOT } from './scratch.ts';

const CACHE = join(ROOT, '.cache', 'servers');

const run = (cwd: string, command: string, ...args: string[]) => promisify(execFile)(command, args, { cwd });

const SERVERS = {
  'nats-server': {
    path: 'usr/sbin/nats-server',
    advice: 'nats-server 2.9 or later (`apt-get install nats-server`, `brew install nats-server`)',
    // Unpacks Debian's package. With package lists of its own, apt needs no root and changes nothing on the system.
    async install(folder: string) {
      mkdirSync(join(folder, 'lists', 'partial'), { recursive: true });
      const own = ['-o', `Dir::State::Lists=${folder}/lists`, '-o', `Dir::Cache=${folder}`];
      await run(folder, 'apt-get', ...own, 'update');
      await run(folder, 'apt-get', ...own, 'download', 'nats-server');
      await run(folder, 'dpkg', '-x', ...readdirSync(folder).filter((file) => file.endsWith('.deb')), '.');
    },
  },
  mongod: {
    path: 'env/bin/mongod',
    advice: 'MongoDB 8 (or micromamba, with which the tests install it themselves)',
    install: (folder: string) =>
      run(folder, 'micromamba', 'create', '-y', '-p', join(folder, 'env'), '-c', 'conda-forge', 'mongodb=8.0'),
  },
};

/** A server's program: the one on PATH, or else one that is installed on first use into an ignored folder. */
export async function serverBinary(name: keyof typeof SERVERS): Promise<string> {
  return findOnPath(name) ?? installed(name);
}

export function findOnPath(name: string): string | undefined {
  const candidates = (process.env.PATH ?? '').split(delimiter).map((folder) => join(folder, name));
  return candidates.find((path) => existsSync(path));
}

async function installed(name: keyof typeof SERVERS): Promise<string> {
  const server = SERVERS[name];
  const folder = join(CACHE, name);
  await installOnce(folder, () => server.install(folder)).catch((cause: unknown) => {
    throw new Error(`${name} is not on PATH and could not be installed. Install ${server.advice}.`, { cause });
  });
  return join(folder, server.path);
}
