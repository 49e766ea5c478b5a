// The client of `greenroom test-runner`, whose protocol.ts describes these messages.
import { spawn, spawnSync } from 'node:child_process';
import { existsSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { createInterface } from 'node:readline';
import { inspect } from 'node:util';
import { asJson, withOwnAddress } from '../test-turn.ts';
import type { AgentFunction, SuiteOptions, Turn } from './types.ts';

export type Results = Record<string, { passed: boolean; message?: string } | undefined>;

type Message =
  | { type: 'scenarios'; scenarios: { id: string; title: string }[] }
  | { type: 'turn'; id: number; turn: Turn }
  | { type: 'results'; results: Results }
  | { type: 'error'; message: string };

interface Play {
  path: string;
  agent: AgentFunction;
  options: SuiteOptions;
  runner: string;
  scenarios: string[];
  signal?: AbortSignal;
}

const INSTALL = 'Install the `greenroom` package, or set GREENROOM_CLI to its program.';
const MAX_CAUSES = 5;

function installedAbove(folder: string): string | undefined {
  const program = join(folder, 'node_modules', 'greenroom', 'bin', 'greenroom.js');
  if (existsSync(program)) return program;
  return dirname(folder) === folder ? undefined : installedAbove(dirname(folder));
}

function command(...args: string[]): [string, string[]] {
  const program = process.env.GREENROOM_CLI || installedAbove(process.cwd()) || 'greenroom';
  const all = ['test-runner', ...args];
  return program.endsWith('.js') ? [process.execPath, [program, ...all]] : [program, all];
}

/** Other lines may come from a script that wraps the program, or from a module that NODE_OPTIONS loads. */
const messageIn = (line: string) => (line.startsWith('{"type":') ? (JSON.parse(line) as Message) : undefined);

/** Synchronous, since Jest cannot wait while it collects tests. */
export function listScenarios(path: string): { id: string; title: string }[] {
  // Jest gives tests a copy of the environment, which a child would not get by default.
  const options = { env: process.env, encoding: 'utf8', maxBuffer: Infinity } as const;
  const { stdout, stderr, error } = spawnSync(...command(path, '--list'), options);
  if (error) throw new Error(`Greenroom could not be started: ${error.message}. ${INSTALL}`);
  const message = stdout.split('\n').map(messageIn).find(Boolean);
  if (message?.type === 'scenarios') return message.scenarios;
  throw new Error(message?.type === 'error' ? message.message : `Greenroom could not read ${path}.\n${stderr}`);
}

export function play({ path, agent, options: { kit, ...options }, runner, scenarios, signal }: Play): Promise<Results> {
  // In a process group of its own, Ctrl-C does not kill it. It sees its input close, cancels the run and ends.
  const child = spawn(...command(path), { env: process.env, detached: process.platform !== 'win32' });
  const { stdin, stdout, stderr } = child;
  const send = (line: string) => stdin.writable && stdin.write(`${line}\n`);
  let printed = '';
  // A broken pipe is reported below, as the end of the process.
  stdin.on('error', () => {});
  stderr.setEncoding('utf8').on('data', (text: string) => {
    printed += text;
    process.stderr.write(text);
  });
  signal?.addEventListener('abort', () => stdin.end());

  async function answer(id: number, turn: Turn): Promise<string> {
    try {
      const tools = withOwnAddress(turn.tools as { url: string });
      const call = () => agent({ ...turn, tools });
      return JSON.stringify({ id, reply: await (kit ? kit.turn(tools, call) : call()) }, asJson);
    } catch (error) {
      return JSON.stringify({ id, error: { message: stackOf(error, 0).split('\n')[0], stack: stackOf(error) } });
    }
  }

  return new Promise<Results>((resolve, reject) => {
    child.on('error', (error) => reject(new Error(`Greenroom could not be started: ${error.message}. ${INSTALL}`)));
    child.on('close', (code, killedBy) =>
      reject(new Error(`Greenroom ended before it gave results (${killedBy ?? `exit code ${code}`}).\n${printed}`)),
    );
    createInterface({ input: stdout }).on('line', (line) => {
      // A line that was cut by a crash is reported as that crash.
      const message = stdout.readableEnded ? undefined : messageIn(line);
      if (message?.type === 'turn') void answer(message.id, message.turn).then(send);
      if (message?.type === 'results') resolve(message.results);
      if (message?.type === 'error') reject(new Error(message.message));
    });
    send(JSON.stringify({ ...options, runner, scenarios }));
  }).finally(() => {
    // It may stay to serve other test files, and this one need not wait for that.
    for (const stream of [stdin, stdout, stderr]) stream.destroy();
    child.unref();
  });
}

/** Leaves out an error's other fields, where HTTP clients keep the request and its keys. */
function stackOf(error: unknown, causes = MAX_CAUSES): string {
  const { stack, cause } = Object(error) as Partial<Error>;
  if (typeof stack !== 'string') return inspect(error);
  return cause === undefined || !causes ? stack : `${stack}\nCaused by: ${stackOf(cause, causes - 1)}`;
}
