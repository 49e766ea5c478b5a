// The same tool calls twice: answered in Greenroom's tool loop, and run by an agent whose spans show them.
import { exportSpans, serveOnLoopback, TurnSpans, type TestSpan } from '@greenroom/testing';
import { median, note } from '../figures.ts';
import { CLI } from '../runners/greenroom.ts';
import { writeJson } from '../runners/runner.ts';
import { scratchFolder, timed } from '../timed.ts';
import { atMost, type Workload } from '../workload.ts';

const SIZES = [
  { conversations: 500, turns: 5, callsPerTurn: 2 },
  { conversations: 20, turns: 20, callsPerTurn: 20 },
];
/** The exporter's default size of a batch, and a shorter delay than its 5 s. */
const BATCH = { spans: 512, everyMs: 1000 };

type Size = (typeof SIZES)[number];

const callsOf = (count: number) =>
  Array.from({ length: count }, (_, index) => ({ id: `c${index}`, name: 'get_order', input: { id: String(index) } }));

function modelAnswer(messages: { role: string }[], calls: ReturnType<typeof callsOf>) {
  const answered = (messages.length - 1 - messages.findLastIndex(({ role }) => role === 'user')) / 2;
  const tool_calls = calls.slice(answered, answered + 1).map(({ name, input }) => ({
    id: `c${messages.length}`,
    type: 'function',
    function: { name, arguments: JSON.stringify(input) },
  }));
  const message = { role: 'assistant', ...(tool_calls.length ? { tool_calls } : { content: 'Done' }) };
  return { choices: [{ index: 0, message, finish_reason: tool_calls.length ? 'tool_calls' : 'stop' }] };
}

/** Both agents make one call at a time. */
async function serveAgents({ callsPerTurn }: Size) {
  const calls = callsOf(callsPerTurn);
  const queue: TestSpan[] = [];
  let gateway = '';
  const flush = () => queue.length && exportSpans(gateway, queue.splice(0, BATCH.spans));
  const timer = setInterval(() => void flush(), BATCH.everyMs);
  const server = await serveOnLoopback(({ headers }, response, body) => {
    const { messages, tools } = JSON.parse(body) as { messages?: { role: string }[]; tools: { url: string } };
    const answer = messages ? modelAnswer(messages, calls) : { messages: [{ text: 'Done' }] };
    response.writeHead(200, { 'content-type': 'application/json' }).end(JSON.stringify(answer));
    if (messages) return;
    gateway = tools.url;
    const spans = new TurnSpans(String(headers.traceparent));
    for (const [index, call] of calls.entries())
      queue.push(spans.model({ earlier: calls.slice(0, index), asks: [call] }), spans.tool(call));
    queue.push(spans.model({ earlier: calls }), ...spans.outer);
    if (queue.length >= BATCH.spans) void flush();
  });
  return { url: server.url, [Symbol.asyncDispose]: () => (clearInterval(timer), server.close()) };
}

async function cpuSecondsOf(size: Size, way: 'loop' | 'traces'): Promise<number> {
  await using folder = scratchFolder();
  await using agents = await serveAgents(size);
  const agent =
    way === 'loop'
      ? { type: 'openai-chat', baseUrl: agents.url, model: 'mock' }
      : { type: 'http', url: agents.url, toolsMocked: false, traces: true };
  const scenarios = Array.from({ length: size.conversations }, (_, index) => ({
    name: `orders ${index}`,
    script: Array.from({ length: size.turns }, (_turn, turn) => `Message ${turn}`),
    toolResponses: way === 'loop' ? { get_order: [{ returns: 'ok' }] } : undefined,
    criteria: [{ called: 'get_order', times: size.turns * size.callsPerTurn }],
  }));
  const tools = [{ name: 'get_order' }];
  writeJson(folder.path, 'suite.json', { name: 'Orders', agent: { name: 'shop', ...agent, tools }, scenarios });
  const { timing } = await timed(folder.path, { args: [CLI, 'run', 'suite.json', '--concurrency', '50'] });
  note(way, timing);
  return timing.cpuSeconds;
}

export const traces: Workload = async (rounds) => {
  const rows = [];
  for (const size of SIZES) {
    const [loop, traced]: [number[], number[]] = [[], []];
    for (let round = 0; round < rounds; round++) {
      loop.push(await cpuSecondsOf(size, 'loop'));
      traced.push(await cpuSecondsOf(size, 'traces'));
    }
    rows.push({ ...size, loopCpuSeconds: median(loop), tracesCpuSeconds: median(traced) });
  }
  const ratios = rows.map((row) => row.tracesCpuSeconds / row.loopCpuSeconds);
  return { rows, targets: atMost(2, "times the tool loop's CPU", Math.max(...ratios)) };
};
