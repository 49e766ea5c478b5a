import { existsSync, mkdirSync, renameSync } from 'node:fs';
import { delimiter, join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { exitCodeOf, freePort, ROOT, start } from '../programs.ts';

export const CACHE = join(ROOT, '.cache', 'real-model');
const REPOSITORY = 'HuggingFaceTB/SmolLM2-135M-Instruct';
const QUIET = { HF_HUB_DISABLE_TELEMETRY: '1', HF_HUB_DISABLE_PROGRESS_BARS: '1', PIP_DISABLE_PIP_VERSION_CHECK: '1' };

async function run(...command: [string, ...string[]]): Promise<void> {
  if (await exitCodeOf(start(command, QUIET)).catch(() => 1)) {
    throw new Error(`${command[0]} is missing or failed. Install it, or name a model in GREENROOM_MODEL.`);
  }
}

async function program(): Promise<string> {
  const prefix = join(CACHE, 'llama.cpp');
  const folders = [...(process.env.PATH ?? '').split(delimiter), join(prefix, 'bin')];
  const found = folders.map((folder) => join(folder, 'llama-server')).find((path) => existsSync(path));
  if (!found) await run('micromamba', 'create', '-qy', '-p', prefix, '-c', 'conda-forge', 'llama.cpp=*=cpu*');
  return found ?? join(prefix, 'bin', 'llama-server');
}

async function weights(): Promise<string> {
  const file = join(CACHE, 'model.gguf');
  if (existsSync(file)) return file;
  const python = join(CACHE, 'venv', 'bin', 'python');
  await run('python3', '-m', 'venv', join(CACHE, 'venv'));
  await run(python, '-m', 'pip', 'install', '-q', 'gguf==0.19.0', 'huggingface_hub', 'safetensors');
  await run(python, join(import.meta.dirname, 'convert_to_gguf.py'), REPOSITORY, `${file}.part`);
  renameSync(`${file}.part`, file);
  return file;
}

/** Serves a small model, fetching what is missing into the cache, and gives the settings that name it. */
export async function startLocalModel(): Promise<{ GREENROOM_MODEL: string; OPENAI_BASE_URL: string }> {
  mkdirSync(CACHE, { recursive: true });
  const [server, model, port] = [await program(), await weights(), await freePort()];
  const limits = ['--ctx-size', '8192', '--n-predict', '400', '--parallel', '1', '--seed', '1'];
  const child = start([server, '--model', model, '--port', port, ...limits, '--log-verbosity', '1']);
  const url = `http://127.0.0.1:${port}`;
  while (!(await fetch(`${url}/health`).catch(() => undefined))?.ok) {
    if (child.exitCode !== null || child.signalCode) throw new Error('llama-server did not start.');
    await sleep(200);
  }
  return { GREENROOM_MODEL: REPOSITORY, OPENAI_BASE_URL: `${url}/v1` };
}
