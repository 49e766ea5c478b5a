import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { parse } from 'yaml';
import { freePort, ROOT, startServer } from './programs.ts';

export const SUITE = join(ROOT, 'examples', 'support', 'suite.yaml');

const { scenarios } = parse(readFileSync(SUITE, 'utf8')) as { scenarios: { id: string; objective?: string }[] };

export const SCRIPTED = scenarios.filter(({ objective }) => !objective).map(({ id }) => id);
export const MODEL_DRIVEN = scenarios.filter(({ objective }) => objective).map(({ id }) => id);

export const selecting = (ids: string[]): string[] => ids.flatMap((id) => ['--scenario', id]);

/** Starts the example agent, and gives its address. */
export async function startAgent(preferredPort?: number): Promise<string> {
  const PORT = await freePort(preferredPort);
  await startServer([process.execPath, join(ROOT, 'examples', 'support', 'server.ts')], /listening/, { PORT });
  return `http://127.0.0.1:${PORT}/v1`;
}
