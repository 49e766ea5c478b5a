import { createInterface } from 'node:readline';
import type { Command } from 'commander';
import { planScenarios, select } from '@greenroom/definitions';
import { milliseconds } from '@greenroom/duration';
import { Refusal } from '@greenroom/errors';
import { body, runEvents, type Greenroom, type Schemas } from '@greenroom/sdk';
import { readSuiteFile } from '@greenroom/suite-file';
import { validated } from '@greenroom/validation';
import { TEST_RUNNER_LABEL } from '../../agent-server/playing.ts';
import { errorText } from '../../error-text.ts';
import { DEFAULT_DATA_DIR, shellWord } from '../../options.ts';
import { saveSuite } from '../catalog/push-file.ts';
import { findRun } from '../runs/find-run.ts';
import { playOptionsOf } from '../runs/play-options.ts';
import { readRunnableFile } from '../runs/suite-files.ts';
import { oneLine } from '../runs/terminal.ts';
import { FunctionBridge } from './function-bridge.ts';
import { Request, send, type Answer, type Message } from './protocol.ts';
import { resultsOf } from './results.ts';
import { withSharedServices } from './shared-services.ts';

const LOOPBACK = /^(localhost|127\.[\d.]+|\[::1\])$/;
const CANCEL_MS = 10_000;

/** The command behind the kits' helpers for Jest, Vitest and pytest. See protocol.ts. */
export function addTestRunnerCommand(program: Command): void {
  program
    .command('test-runner', { hidden: true })
    .argument('<file>', 'a YAML or JSON suite')
    .option('--list', "print the suite's scenarios, and run nothing")
    .action((path: string, flags: { list?: boolean }) =>
      (flags.list ? list(path) : play(path)).catch((error) => send({ type: 'error', message: errorText(error) })),
    );
}

async function list(path: string): Promise<void> {
  // A model that is missing, or a scenario that cannot run, matters only if a filter selects it.
  const { suite, locate } = await readSuiteFile(path, process.env, { asFunction: true });
  const planned = planScenarios(suite);
  if (!planned.length) throw locate(select(planned, {}).problems);
  const titleOf = ({ group, name }: (typeof planned)[number]) => oneLine(group ? `${group}: ${name}` : name, 1000);
  const byTitle = Map.groupBy(planned, titleOf);
  const scenarios = planned.map((scenario) => {
    const { id, group } = scenario;
    const title = titleOf(scenario);
    return { id, group, title: byTitle.get(title)!.length > 1 ? `${title} (${id})` : title };
  });
  send({ type: 'scenarios', scenarios });
}

async function play(path: string): Promise<void> {
  const bridge = new FunctionBridge();
  const { request, signal } = await listenToTest(bridge);
  const { runner, scenarios, labels, dataDir = DEFAULT_DATA_DIR } = request;
  const options = playOptionsOf({ ...request, scenario: scenarios, label: { ...labels, [TEST_RUNNER_LABEL]: runner } });
  refuseDistantServer();
  const file = await readRunnableFile(path, options, { asFunction: true });
  file.suite.agent.url = await bridge.listen();

  let unsent: Message | undefined;
  const sendResults = () => {
    if (unsent) send(unsent);
    unsent = undefined;
  };
  const work = async (client: Greenroom) => {
    const { id: suiteId, revision, agentRevision } = await saveSuite(client, file);
    signal.throwIfAborted();
    const start = { params: { path: { suiteId } }, body: { ...options, revision, agentRevision } };
    const started = await body(client.POST('/v1/suites/{suiteId}/runs', start));
    await finishOrCancel(client, started, signal);
    const results = await resultsOf({
      client,
      run: await findRun(client, started.id),
      cancelled: (signal.reason as Refusal | undefined)?.message,
      storeOption: dataDir === DEFAULT_DATA_DIR ? '' : ` --data-dir ${shellWord(dataDir)}`,
      stacksIn: (text) => bridge.stacksIn(text),
    });
    return { type: 'results', results } as const;
  };
  // The results go out once the data folder is free, so that a command that follows the tests can open it.
  await withSharedServices({
    dataDir,
    signal,
    onStaying: sendResults,
    async work(client) {
      unsent = await work(client).catch((error) => ({ type: 'error', message: errorText(error) }));
    },
  });
  sendResults();
}

/** Reads the request, and passes later lines to the bridge. The signal aborts when the test is gone or out of time. */
async function listenToTest(bridge: FunctionBridge): Promise<{ request: Request; signal: AbortSignal }> {
  const stopped = new AbortController();
  const stop = (message: string) => stopped.abort(new Refusal('unavailable', message));
  for (const name of ['SIGINT', 'SIGTERM', 'SIGHUP']) process.on(name, () => stop(`Greenroom was sent ${name}.`));
  // A host outlives the test that started it, and so the pipe that its warnings go to.
  process.stderr.on('error', () => {});

  const first = Promise.withResolvers<string>();
  let isFirst = true;
  createInterface({ input: process.stdin })
    .on('line', (line) => {
      if (isFirst) first.resolve(line);
      else bridge.answer(JSON.parse(line) as Answer);
      isFirst = false;
    })
    .on('close', () => {
      stop('The tests were interrupted.');
      first.reject(stopped.signal.reason);
    });
  const request = validated(Request, JSON.parse(await first.promise));
  const { timeout } = request;
  if (timeout)
    setTimeout(stop, Math.min(milliseconds(timeout), 2 ** 31 - 1), `The \`timeout\` of ${timeout} has passed.`);
  return { request, signal: stopped.signal };
}

function refuseDistantServer(): void {
  const { GREENROOM_URL: url } = process.env;
  if (!url || LOOPBACK.test(URL.parse(url)?.hostname ?? '')) return;
  throw new Refusal('invalid', 'A server on another machine cannot call a function on this one. Unset GREENROOM_URL.');
}

/** An interrupted run is cancelled, and not left to be resumed, since its function is gone. */
async function finishOrCancel(client: Greenroom, { id, version }: Schemas['Run'], signal: AbortSignal): Promise<void> {
  let after = version;
  const follow = async (until: AbortSignal) => {
    for await (const event of runEvents(client, id, { after, signal: until })) after = event.version;
  };
  try {
    await follow(signal);
  } catch (error) {
    if (!signal.aborted) throw error;
    const patience = AbortSignal.timeout(CANCEL_MS);
    await client.POST('/v1/runs/{runId}/cancel', { params: { path: { runId: id } }, signal: patience });
    await follow(patience);
  }
}
