import { readFileSync } from 'node:fs';
import { afterEach, expect, it } from '@jest/globals';
import { serveOnLoopback, type LoopbackHandler, type LoopbackServer } from '@greenroom/testing';
import { AgentKit, KitError, ToolError, type Report } from './index.ts';

interface Vector {
  name: string;
  address: string | null;
  tools: unknown;
  action: { tool: string; input: object } | { report: Report };
  answer?: { status: number; type: string; body: string };
  sent: object[];
  /** The `endpointCalls` with which the turn ends. */
  count?: number;
  refusesCount?: boolean;
  runToolsForReal?: boolean;
  /** The real tool fails with this message. */
  realError?: string;
  /** Default: when the outcome is what the real tool returns. */
  runsReal?: boolean;
  expect: Record<string, unknown>;
}

const vectors = JSON.parse(readFileSync(new URL('../test-vectors.json', import.meta.url), 'utf8')) as Vector[];

let server: LoopbackServer;
afterEach(() => server.close());

async function kitFor(handle: LoopbackHandler) {
  server = await serveOnLoopback(handle);
  const tools = (token: string) => ({ url: `${server.url}/v1/tool-endpoint/tools`, token });
  return { kit: new AgentKit({ url: server.url }), tools };
}

it.each(vectors)('$name', async (vector) => {
  const sent: object[] = [];
  const counts: number[] = [];
  server = await serveOnLoopback(({ url: path, headers }, response, body) => {
    const { endpointCalls } = JSON.parse(body) as { endpointCalls?: number };
    if (endpointCalls !== undefined) {
      counts.push(endpointCalls);
      return response.writeHead(vector.refusesCount ? 503 : 204).end();
    }
    sent.push({ path, token: headers.authorization?.replace('Bearer ', ''), body: JSON.parse(body) });
    const { answer } = vector;
    if (!answer?.status) return response.destroy();
    return response.writeHead(answer.status, { 'content-type': answer.type, location: '/elsewhere' }).end(answer.body);
  });
  const { address, tools, action } = JSON.parse(JSON.stringify(vector).replaceAll('{url}', server.url)) as Vector;
  const kit = new AgentKit({ url: address ?? undefined, runToolsForReal: vector.runToolsForReal });
  let ranForReal = false;
  const real = (_input: object) => {
    ranForReal = true;
    if (vector.realError) throw new Error(vector.realError);
    return 'real';
  };

  // Like a framework, the agent swallows every error.
  const agent = () =>
    ('report' in action ? kit.report(action.report) : kit.tool(action.tool, real)(action.input)).then(
      (returns) => ({ returns: returns ?? null }),
      (error: Error) =>
        error instanceof KitError
          ? 'swallowed'
          : { error: error instanceof ToolError ? error.name : 'real', message: error.message },
    );
  const outcome = await kit.turn(tools, agent).catch((error: Error) => ({ error: error.name }));

  expect(outcome).toEqual(vector.expect);
  expect(sent).toEqual(vector.sent);
  expect(counts).toEqual([vector.count ?? []].flat());
  expect(ranForReal).toBe(vector.runsReal ?? vector.expect.returns === 'real');
});

it('keeps overlapping tests and real customers apart', async () => {
  const { kit, tools } = await kitFor(({ headers }, response) => response.end(headers.authorization));
  const whoAmI = kit.tool('who_am_i', () => 'real');
  const twice = async () => [await whoAmI(), await kit.turn(undefined, whoAmI)];
  expect(await Promise.all([kit.turn(tools('a'), twice), kit.turn(null, twice), kit.turn(tools('b'), twice)])).toEqual([
    ['Bearer a', 'Bearer a'],
    ['real', 'real'],
    ['Bearer b', 'Bearer b'],
  ]);
});

it('fails the test, and runs nothing, when a call has lost its turn', async () => {
  const { kit, tools } = await kitFor((_, response) => response.end());
  let realCalls = 0;
  const refund = kit.tool('refund', () => realCalls++);
  await refund();

  const job = Promise.withResolvers<void>();
  const worker = job.promise.then(refund).catch(() => 'swallowed');
  await expect(kit.turn(tools('a'), () => (job.resolve(), worker))).rejects.toThrow('outside a turn');
  await expect(refund()).rejects.toThrow(KitError);
  expect(realCalls).toBe(1);
});

it("runs nothing for real in a worker that a real customer's turn left behind", async () => {
  const { kit, tools } = await kitFor((_, response) => response.end());
  let realCalls = 0;
  const refund = kit.tool('refund', () => realCalls++);

  const job = Promise.withResolvers<void>();
  const { worker } = await kit.turn(null, () => ({ worker: job.promise.then(refund).catch(() => 'swallowed') }));
  await expect(kit.turn(tools('a'), () => (job.resolve(), worker))).rejects.toThrow('outside a turn');
  expect(realCalls).toBe(0);
});

it('ends a turn only once a call that nobody waits for has been answered', async () => {
  const bodies: string[] = [];
  const { kit, tools } = await kitFor((_, response, body) => response.end(String(bodies.push(body))));
  const refund = kit.tool('refund', () => 'real');
  await kit.turn(tools('a'), () => void refund());
  expect(bodies).toEqual(['{}', '{"endpointCalls":1}']);
});

it('counts the calls of a turn that throws, and a call that outlives its turn', async () => {
  const bodies: string[] = [];
  const { kit, tools } = await kitFor((_, response, body) => response.end(String(bodies.push(body))));
  const refund = kit.tool('refund', () => 'real');
  const job = Promise.withResolvers<void>();
  let late: Promise<unknown> | undefined;
  const work = () => {
    late = job.promise.then(refund);
    throw new Error('Its own');
  };
  await expect(kit.turn(tools('a'), work)).rejects.toThrow('Its own');
  job.resolve();
  await late;
  expect(bodies).toEqual(['{"endpointCalls":0}', '{}', '{"endpointCalls":1}']);
});

it('takes only `true` as the choice to run tools for real', async () => {
  await kitFor((_, response) => response.end());
  expect(() => new AgentKit({ runToolsForReal: 'false' as never })).toThrow('true or false');
});

it('reports the inputs as they were given, and waits for a real call that nobody else does', async () => {
  const bodies: string[] = [];
  const { tools } = await kitFor((_, response, body) => response.end(String(bodies.push(body))));
  const kit = new AgentKit({ url: server.url, runToolsForReal: true });
  const refund = kit.tool('refund', async (input: { id: number; self?: object }) =>
    Object.assign(input, { id: 0, self: input }),
  );
  await kit.turn(tools('a'), () => void refund({ id: 7 }));
  expect(bodies).toEqual(['{"toolCalls":[{"name":"refund","input":{"id":7}}]}', '{"endpointCalls":0}']);
});

it('reports no value as empty that JSON would write so', async () => {
  const bodies: string[] = [];
  const { tools } = await kitFor((_, response, body) => response.end(String(bodies.push(body))));
  const kit = new AgentKit({ url: server.url, runToolsForReal: true });
  const refund = kit.tool('refund', (_input: object) => ({ receipt: Promise.resolve(1) }));
  const input = { sums: new Map([['eur', 500n]]), ids: new Set([7]), after: new Error('Declined') };
  await kit.turn(tools('a'), () => refund(input));
  expect(JSON.parse(bodies[0]!)).toEqual({
    toolCalls: [{ name: 'refund', input: { sums: { eur: '500' }, ids: [7], after: 'Declined' } }],
  });
});
