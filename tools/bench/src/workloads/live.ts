import { Agent, get } from 'node:http';
import { loadavg } from 'node:os';
import { createParser } from 'eventsource-parser';
import { body, type Schemas } from '@greenroom/sdk';
import { MODES } from '@greenroom/testing';
import { median, medians, note, percentile } from '../figures.ts';
import { installed } from '../installed.ts';
import { suiteOf } from '../runners/greenroom.ts';
import { startStandIn } from '../stand-in/stand-in.ts';
import { atMost, type Workload } from '../workload.ts';

const [COUNT, LIVE, LATENCY_MS] = [1000, 200, 200];
/** With 200 conversations live, these make 500 watchers. */
const WATCHERS = { ofRun: 100, ofEachAttempt: 2 };
const MOST_P99_MS = { embedded: 50, cluster: 150 };

type Served = Awaited<ReturnType<typeof installed>>;

/**
 * Follows a stream to its end, and adds the delay of each event that happened while it was connected. An event's time is
 * taken before its commit, so the delay includes the durable write. The SDK would cost more here than the server does.
 */
function watch({ url, key }: Served, agent: Agent, path: string, delays: number[], onData?: (data: string) => void) {
  return new Promise<void>((resolve, reject) => {
    get(`${url}/v1/${path}/events`, { agent, headers: { authorization: `Bearer ${key}` } }, (response) => {
      if (response.statusCode !== 200) reject(new Error(`Watching ${path} was answered with ${response.statusCode}.`));
      const connectedAt = Date.now();
      const parser = createParser({
        onEvent({ data }) {
          const happenedAt = Date.parse(/"time":"([^"]+)"/.exec(data)![1]!);
          if (happenedAt >= connectedAt) delays.push(Date.now() - happenedAt);
          onData?.(data);
        },
      });
      response.setEncoding('utf8').on('data', (text: string) => parser.feed(text));
      response.on('end', resolve).on('error', reject);
    }).on('error', reject);
  });
}

async function watchRun(greenroom: Served) {
  const { client } = greenroom;
  using standIn = await startStandIn({ latencyMs: LATENCY_MS });
  const load = loadavg()[0]!;
  const { id: suiteId } = await body(client.PUT('/v1/suites', { body: suiteOf(standIn.url, COUNT) }));
  const start = { params: { path: { suiteId } }, body: { concurrency: LIVE } };
  const { id: runId } = await body(client.POST('/v1/suites/{suiteId}/runs', start));

  const agent = new Agent({ keepAlive: true, maxFreeSockets: 1024 });
  const [steps, runEvents] = [[] as number[], [] as number[]];
  const ofAttempts: Promise<void>[] = [];
  const watchNewAttempts = (line: string) => {
    const { type, data } = JSON.parse(line) as Schemas['RunEvent'];
    for (let count = 0; type === 'AttemptScheduled' && count < WATCHERS.ofEachAttempt; count++)
      ofAttempts.push(watch(greenroom, agent, `attempts/${data.attemptId}`, steps));
  };
  await Promise.all(
    Array.from({ length: WATCHERS.ofRun }, (_, index) =>
      watch(greenroom, agent, `runs/${runId}`, runEvents, index ? undefined : watchNewAttempts),
    ),
  );
  await Promise.all(ofAttempts);
  agent.destroy();

  const { counts } = await body(client.GET('/v1/runs/{runId}', { params: { path: { runId } } }));
  if (counts.passed !== COUNT) throw new Error(`The watched run did not pass: ${JSON.stringify(counts)}`);
  return {
    stepsSeen: steps.length,
    stepMedianMs: median(steps),
    stepP99Ms: percentile(steps, 0.99),
    runEventP99Ms: percentile(runEvents, 0.99),
    load,
  };
}

export const live: Workload = async (rounds) => {
  const rows = [];
  for (const mode of MODES) {
    await using greenroom = await installed(mode);
    const results = [];
    while (results.length < rounds) {
      results.push(await watchRun(greenroom));
      note(`Watched, ${mode}:`, results.at(-1)!);
    }
    rows.push({ mode, ...medians(results) });
  }
  return {
    rows,
    targets: rows.flatMap(({ mode, stepP99Ms }) =>
      atMost(MOST_P99_MS[mode], `ms to a watcher at p99, ${mode}`, stepP99Ms),
    ),
  };
};
