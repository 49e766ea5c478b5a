// While `serve` holds a data folder, it leaves its address there, so that other commands can work through it.
import { randomBytes } from 'node:crypto';
import { existsSync, readFileSync, renameSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';

export interface LocalServer {
  url: string;
  /** An API key that is valid only while that process runs. */
  key: string;
}

const fileIn = (dataDir: string) => join(dataDir, 'server.json');

export const newProcessKey = (): string => randomBytes(32).toString('base64url');

export function announceServer(dataDir: string, server: LocalServer): void {
  const draft = `${fileIn(dataDir)}.${process.pid}`;
  writeFileSync(draft, JSON.stringify(server), { mode: 0o600 });
  renameSync(draft, fileIn(dataDir));
}

export const forgetServer = (dataDir: string): void => rmSync(fileIn(dataDir), { force: true });

export function serverHolding(dataDir: string): LocalServer | undefined {
  return existsSync(fileIn(dataDir)) ? (JSON.parse(readFileSync(fileIn(dataDir), 'utf8')) as LocalServer) : undefined;
}
