import { once } from 'node:events';
import { connect } from 'node:net';
import { createInterface } from 'node:readline';
import { setTimeout } from 'node:timers/promises';
import { stripVTControlCharacters } from 'node:util';
import { milliseconds } from '@greenroom/duration';
import { Refusal } from '@greenroom/errors';
import { printable } from '@greenroom/reports';
import type { AgentServer, SuiteFile } from '@greenroom/suite-file';
import { dim, oneLine } from '../commands/runs/terminal.ts';
import { statOf } from '../files/identity.ts';
import { startProcessTree, type ProcessTree } from './process-tree.ts';

const POLL_MS = 50;
const PROBE_MS = 5000;
const LAST_LINES = 20;
/** The agent under test must not be able to read the criteria, or change a result. */
const OWN_KEYS = { GREENROOM_API_KEY: undefined, GREENROOM_ADMIN_KEY: undefined, GREENROOM_MASTER_KEY: undefined };

/** A short delay between batches keeps the run from waiting for the last one. */
const exporterSettings = (greenroomUrl: string) => ({
  OTEL_EXPORTER_OTLP_TRACES_ENDPOINT: `${greenroomUrl}/v1/traces`,
  OTEL_EXPORTER_OTLP_TRACES_PROTOCOL: 'http/protobuf',
  OTEL_BSP_SCHEDULE_DELAY: '200',
});

/** Starts the file's agent, and waits until it is ready. Returns the function that stops it. */
export async function startAgent(file: SuiteFile, greenroomUrl: string): Promise<() => Promise<void>> {
  const server = file.agentServer!;
  const { command, cwd, timeout = '60s' } = server;
  const mistake = (field: keyof AgentServer, message: string) =>
    file.locate([{ path: ['agentServer', field], message }]);
  const address = server.url ?? file.suite.agent.url ?? file.suite.agent.baseUrl;
  if (!address) throw mistake('url', 'The agent has no address, so give one to wait for.');
  if (!statOf(cwd!)?.isDirectory()) throw mistake('cwd', `There is no folder ${cwd}.`);
  const url = new URL(address);
  const isReady = (signal: AbortSignal) => (server.url ? answers(url, signal) : listens(url, signal));

  if (await isReady(AbortSignal.timeout(PROBE_MS))) {
    if (!server.reuse)
      throw mistake('command', `Something is already running at ${url.host}. Stop it, or add \`reuse: true\`.`);
    console.error(dim(`Using the agent that is already running at ${url.host}.`));
    return async () => {};
  }

  console.error(dim(`Starting the agent: ${oneLine(command)}`));
  const exporting = file.suite.agent.traces && exporterSettings(greenroomUrl);
  const env = { ...process.env, ...OWN_KEYS, GREENROOM_URL: greenroomUrl, ...exporting, ...server.env };
  const tree = startProcessTree(command, { cwd, env });
  const unshown = showOutput(tree, server.output);
  const waiting = new AbortController();
  const failure = await Promise.race([
    poll(isReady, waiting.signal),
    tree.ended.then((how) => `The agent's command ended before ${url.host} was ready (${how}).`),
    setTimeout(
      Math.min(milliseconds(timeout), 2 ** 31 - 1),
      `The agent was not ready at ${url.host} after ${timeout}. Check the address, or raise \`agentServer.timeout\`.`,
    ),
  ]);
  waiting.abort();
  if (failure) {
    await tree.stop();
    throw new Refusal('unavailable', [...unshown, failure].join('\n'));
  }

  let isStopping = false;
  void tree.ended.then((how) => {
    if (!isStopping) console.error([...unshown, `The agent's command has ended (${how}).`].join('\n'));
  });
  return () => {
    isStopping = true;
    return tree.stop();
  };
}

/** Shows the chosen output as it comes. The list that it returns keeps the last lines of the rest, for a failure. */
function showOutput(tree: ProcessTree, output: AgentServer['output'] = 'stderr'): string[] {
  const unshown: string[] = [];
  for (const name of ['stdout', 'stderr'] as const) {
    createInterface({ input: tree[name] }).on('line', (text) => {
      const line = `[agent] ${printable(stripVTControlCharacters(text))}`;
      if (output === 'all' || output === name) console.error(line);
      else if (unshown.push(line) > LAST_LINES) unshown.shift();
    });
  }
  return unshown;
}

async function poll(isReady: (signal: AbortSignal) => Promise<boolean>, signal: AbortSignal): Promise<undefined> {
  // A development server may take long over its first request, so a try has no limit of its own.
  while (!signal.aborted && !(await isReady(signal))) await setTimeout(POLL_MS);
}

/** A route that wants a key or a POST is ready too. A 404 or a 5xx may come from a server that is still starting. */
async function answers(url: URL, signal: AbortSignal): Promise<boolean> {
  const response = await fetch(url, { signal, redirect: 'manual' }).catch(() => undefined);
  await response?.body?.cancel().catch(() => {});
  return response !== undefined && response.status !== 404 && response.status < 500;
}

async function listens({ hostname, port, protocol }: URL, signal: AbortSignal): Promise<boolean> {
  const socket = connect(Number(port || (protocol.endsWith('s:') ? 443 : 80)), hostname.replace(/^\[|\]$/g, ''));
  return once(socket, 'connect', { signal })
    .then(
      () => true,
      () => false,
    )
    .finally(() => socket.destroy());
}
