// While `serve` holds a data folder, it leaves its address there, so that other commands can work through it.
import { randomBytes } from 'node:crypto';
import { readFileSync, renameSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';

export interface LocalServer {
  url: string;
  /** An API key that is valid only while that process runs. */
  key: string;
}

const SERVER_FILE = 'server.json';

export const newProcessKey = (): string => randomBytes(32).toString('base64url');

export function announceServer(dataDir: string, server: LocalServer, file = SERVER_FILE): void {
  const draft = join(dataDir, `${file}.${process.pid}`);
  writeFileSync(draft, JSON.stringify(server), { mode: 0o600 });
  renameSync(draft, join(dataDir, file));
}

export const forgetServer = (dataDir: string, file = SERVER_FILE): void => rmSync(join(dataDir, file), { force: true });

export function serverHolding<Server extends LocalServer>(dataDir: string, file = SERVER_FILE): Server | undefined {
  try {
    return JSON.parse(readFileSync(join(dataDir, file), 'utf8')) as Server;
  } catch (error) {
    if (['ENOENT', 'ENOTDIR'].includes((error as NodeJS.ErrnoException).code ?? '')) return undefined;
    throw error;
  }
}
