import { setTimeout } from 'node:timers/promises';
import { body } from '@greenroom/sdk';
import { LOOPBACK_ALLOWED, MODES, TestTenant, type Installation } from '@greenroom/testing';
import { median, note, percentile } from '../figures.ts';
import { installed } from '../installed.ts';
import { CLI } from '../runners/greenroom.ts';
import { writeJson } from '../runners/runner.ts';
import { completion, toolCall, type Answer } from '../stand-in/answers.ts';
import { startStandIn } from '../stand-in/stand-in.ts';
import { scratchFolder, timed } from '../timed.ts';
import { atMost, type Workload } from '../workload.ts';

const CONVERSATIONS = 1000;
/** Keeps the neighbour under its limit of requests. */
const PAUSE_MS = 20;
const CALLS = ['look', 'look', 'cancel', 'look', 'cancel', 'look'];

const answer: Answer = (_, request) => {
  const { messages } = JSON.parse(request) as { messages: { role: string }[] };
  const made = messages.filter(({ role }) => role === 'tool').length;
  return completion(CALLS[made] ? toolCall(CALLS[made], { id: `o${made}` }) : { content: 'Done.' }, request);
};

/** About 150 bytes. */
const order = (index: number) => ({ status: 'pending', total: index, note: 'x'.repeat(70), items: [{ sku: 'A' }] });

const shop = (orders: number) => ({
  state: { orders: Object.fromEntries(Array.from({ length: orders }, (_, index) => [`o${index}`, order(index)])) },
  code: `export const tools = {
    look: ({ id }, { orders }) => orders[id],
    cancel: ({ id }, { orders }) => Object.assign(orders[id], { status: 'cancelled' }),
  };`,
});

const CHECKS_STATE = { criteria: [{ state: { orders: { o2: { status: 'cancelled' } } } }] };
const SAVES_RESPONSES = {
  toolResponses: { look: [{ returns: order(1) }], cancel: [{ returns: order(1) }] },
  criteria: [{ called: 'cancel' }],
};

const suiteOf = (url: string, count: number, world?: object) => ({
  name: 'Worlds',
  agent: {
    name: 'shop',
    type: 'openai-chat',
    baseUrl: `${url}/agent/v1`,
    model: 'mock',
    tools: [{ name: 'look' }, { name: 'cancel' }],
  },
  world,
  scenarios: Array.from({ length: count }, (_, index) => ({
    name: `Order ${index}`,
    script: ['Cancel it.'],
    ...(world ? CHECKS_STATE : SAVES_RESPONSES),
  })),
});

async function cpuSecondsOf(suite: object): Promise<number> {
  await using scratch = scratchFolder();
  writeJson(scratch.path, 'suite.json', suite);
  return (await timed(scratch.path, { args: [CLI, 'run', 'suite.json', '--concurrency', '32'] })).timing.cpuSeconds;
}

/** How long one tenant's requests take while another's code passes each limit. */
async function latenciesBesideRunawayCode(greenroom: Installation, url: string) {
  const [careless, neighbour] = [await TestTenant.create(greenroom), await TestTenant.create(greenroom)];
  const times: number[] = [];
  const bodies = ['for (;;);', 'for (const all = []; ; ) all.push({});', 'return "x".repeat(100e6);'];
  for (const runaway of bodies) {
    const suiteId = await careless.push(suiteOf(url, 1, { code: `export const tools = { look() { ${runaway} } };` }));
    let isOver = false;
    const running = careless.finished(await careless.start(suiteId)).finally(() => (isOver = true));
    do {
      const start = performance.now();
      await body(neighbour.client.GET('/v1/suites'));
      times.push(performance.now() - start);
      await setTimeout(PAUSE_MS);
    } while (!isOver);
    if ((await running).counts.unresolved !== 1) throw new Error(`This was not left unresolved: ${runaway}`);
  }
  return { medianMs: median(times), p99Ms: percentile(times, 0.99), slowestMs: percentile(times, 1) };
}

/** What a world costs beside saved responses, with a small and a large state, and what runaway code costs others. */
export const worlds: Workload = async (rounds) => {
  using standIn = await startStandIn({ answer });
  const cpuOf = async (name: string, world?: object) => {
    const seconds = [];
    while (seconds.length < rounds) seconds.push(await cpuSecondsOf(suiteOf(standIn.url, CONVERSATIONS, world)));
    note(name, { cpuSeconds: median(seconds) });
    return median(seconds);
  };
  const cpu = {
    saved: await cpuOf('saved'),
    small: await cpuOf('3 kB', shop(20)),
    large: await cpuOf('3 MB', shop(20_000)),
  };
  const latencies = [];
  for (const mode of MODES) {
    await using greenroom = await installed(mode, { env: LOOPBACK_ALLOWED });
    latencies.push({ mode, ...(await latenciesBesideRunawayCode(greenroom.installation, standIn.url)) });
  }
  return {
    rows: [cpu, ...latencies],
    targets: [
      ...atMost(2, 'times the CPU of saved responses', cpu.small / cpu.saved),
      ...atMost(1.5, 'times the CPU with 3 MB of state as with 3 kB', cpu.large / cpu.small),
      ...latencies.flatMap(({ mode, p99Ms }) => atMost(100, `ms for 99% of a neighbour's requests, ${mode}`, p99Ms)),
    ],
  };
};
