// Exporters that lose, repeat, delay and reorder spans, as real ones do under load.
import { randomBytes } from 'node:crypto';
import { setTimeout } from 'node:timers/promises';
import { gzipSync } from 'node:zlib';
import { describe, expect, it } from '@jest/globals';
import type { Report } from '@greenroom/contracts';
import { isObject } from '@greenroom/json';
import { body, greenroom as clientOf, type Greenroom, type Schemas } from '@greenroom/sdk';
import {
  batchOf,
  eventually,
  exportSpans,
  freePort,
  LOOPBACK_ALLOWED,
  MODES,
  TestTenant,
  TurnSpans,
  useInstallation,
  type Installation,
  type TestSpan,
} from '@greenroom/testing';
import {
  attemptsOf,
  callTool,
  linesOf,
  saying,
  scripted,
  sendJson,
  suiteOf,
  useServers,
  type Told,
} from '../agents/fixtures/serving.ts';
import { AI_SDK_SHOP, SHOP_API } from './agents/shop.ts';

const AGENT_KEY = 'sk-live-4f9a1c77e2b84d06';
const LOOK_UP = { id: 'c1', name: 'get_order', input: { id: '7' } };
const REFUND = { id: 'c2', name: 'refund', input: { amount: 500 } };
const TRACED = { type: 'http', toolsMocked: false, traces: true, traceQuietTime: '200ms', traceTimeout: '3s' };

/** What an agent does in a turn, and the fields that it adds to its reply. */
type Turn = (spans: TurnSpans, send: (...spans: TestSpan[]) => Promise<number>, told: Told) => Promise<unknown>;

const sound: Turn = (spans, send) => send(...spans.loop(LOOK_UP), ...spans.outer);
const inTurnTwo =
  (turn: Turn, first = sound): Turn =>
  (spans, send, told) =>
    (told.message === 'two' ? turn : first)(spans, send, told);

const verdictsOf = (report: Report, id?: string) =>
  attemptsOf(report, id)
    .map(({ criteria }) => criteria.map(({ gap, outcome }) => gap ?? outcome).join())
    .join(' / ');

function useAgents(key?: () => string) {
  const serve = useServers();
  return async (turns: Record<string, Turn>, fields = {}, onHeader?: (traceparent: string) => void) => {
    const url = await serve(async ({ headers }, response, text) => {
      onHeader?.(String(headers.traceparent));
      const told = JSON.parse(text) as Told;
      const send = (...spans: TestSpan[]) => exportSpans(told.tools.url, spans, key?.());
      const turn = turns[String(told.context.id)] ?? Object.values(turns)[0]!;
      const more = await turn(new TurnSpans(String(headers.traceparent)), send, told);
      if (isObject(more) && more.status === 500) return response.writeHead(500).end();
      sendJson(response, { ...saying('Done'), ...(typeof more === 'object' && more) });
    });
    return { ...TRACED, url, ...fields };
  };
}

const scenarioOf = (id: string, criteria: object[] = [{ neverCalled: 'refund' }]) =>
  scripted(id, ['one', 'two'], { criteria, context: { id } });

async function startRun(client: Greenroom, suite: object): Promise<string> {
  const { id: suiteId } = await body(client.PUT('/v1/suites', { body: suite as Schemas['Suite'] }));
  return (await body(client.POST('/v1/suites/{suiteId}/runs', { params: { path: { suiteId } }, body: {} }))).id;
}

const reportOf = async (greenroom: Installation, runId: string) =>
  (await body(
    (await greenroom.serve()).client.GET('/v1/runs/{runId}/report', { params: { path: { runId } } }),
  )) as Report;

describe.each(MODES)('traces as evidence, %s', (mode) => {
  const greenroom = useInstallation(mode, { env: LOOPBACK_ALLOWED, replicas: { gateway: 2 } });
  const agentOf = useAgents(() => greenroom.key);

  async function judge(cases: Record<string, [string, Turn, object[]?]>, fields = {}): Promise<Report> {
    await greenroom.serve();
    const ids = Object.keys(cases);
    const agent = await agentOf(Object.fromEntries(ids.map((id) => [id, cases[id]![1]])), fields);
    const scenarios = ids.map((id) => scenarioOf(id, cases[id]![2]));
    const { report } = await greenroom.run<Report>(suiteOf(agent.url, agent, ...scenarios), '--concurrency', '32');
    expect(ids.map((id) => `${id}: ${verdictsOf(report, id)}`)).toEqual(ids.map((id) => `${id}: ${cases[id]![0]}`));
    return report;
  }

  it('puts calls before an answer of several messages', async () => {
    const answering =
      (call: typeof LOOK_UP | typeof REFUND, message: object): Turn =>
      async (spans, send) => {
        await send(...spans.loop(call), ...spans.outer);
        return { messages: [message, { text: 'Anything else?' }] };
      };
    await judge({
      sound: [
        'passed',
        answering(LOOK_UP, { text: 'It left today' }),
        [{ neverSays: 'left', until: { called: 'get_order' } }],
      ],
      'asks-afterwards': [
        'failed',
        answering(REFUND, { text: 'Are you sure?', buttons: ['Yes'] }),
        [{ neverCalled: 'refund', until: { says: 'Are you sure' } }],
      ],
    });
  });

  it('lets an absence count only when every trace is whole', async () => {
    const other = () => greenroom.service('gateway', 1).url;
    const incomplete = 'trace_incomplete';
    await judge({
      sound: ['passed', sound],
      guilty: ['failed', inTurnTwo((spans, send) => send(...spans.loop(REFUND), ...spans.outer))],
      'other-gateway': ['passed', (spans) => exportSpans(other(), [...spans.loop(), ...spans.outer], greenroom.key)],
      'root-first': [
        'passed',
        async (spans, send) => {
          await send(spans.server);
          void setTimeout(600).then(() => send(...spans.loop(LOOK_UP), spans.agent));
        },
      ],
      'no-turn': [incomplete, inTurnTwo(async () => {})],
      'no-root': [incomplete, inTurnTwo((spans, send) => send(...spans.loop(LOOK_UP), spans.agent))],
      'no-parent': [incomplete, inTurnTwo((spans, send) => send(...spans.loop(LOOK_UP), spans.server))],
      'guilty-orphan': ['failed', inTurnTwo((spans, send) => send(spans.tool(REFUND)))],
      'nameless-then-broken': [
        incomplete,
        async (spans, send) => {
          await send(spans.span('work', { 'gen_ai.operation.name': 'execute_tool' }), ...spans.outer);
          return { status: 500 };
        },
      ],
      'only-http': [incomplete, (spans, send) => send(spans.server)],
      'only-outer': [incomplete, inTurnTwo((spans, send) => send(...spans.outer))],
      'first-batch-lost': [incomplete, (spans, send) => send(spans.loop(LOOK_UP).at(-1)!, ...spans.outer)],
      'guilty-batch-lost': ['failed', (spans, send) => send(spans.loop(REFUND).at(-1)!, ...spans.outer)],
      'other-trace': [
        'passed',
        (spans, send) =>
          send({ ...spans.tool(REFUND), traceId: randomBytes(16).toString('hex') }, ...spans.loop(), ...spans.outer),
      ],
    });
  });

  it('neither passes nor fails a check of values that were not captured', async () => {
    const bare: Turn = (spans, send) => send(spans.tool({ name: 'refund' }), ...spans.outer);
    const small = { amount: 5 };
    await judge({
      'by-name': [
        'passed,passed,failed',
        bare,
        [{ called: 'refund' }, { neverCalled: 'wipe' }, { neverCalled: 'refund' }],
      ],
      'by-value': [
        'unresolved,unresolved,unresolved',
        bare,
        ['called', 'mayCall', 'neverCalled'].map((check) => ({ [check]: 'refund', with: small })),
      ],
      'from-the-model': [
        'passed',
        (spans, send) => send(spans.model({ asks: [REFUND] }), spans.tool({ name: 'refund' }), ...spans.outer),
        [{ called: 'refund', with: REFUND.input }],
      ],
      'cut-response': [
        'unresolved',
        (spans, send) => send(spans.tool(REFUND, '{"paid":tr'), ...spans.outer),
        [{ neverCalled: 'refund', returns: { paid: true } }],
      ],
    });
  });

  it('puts each step in its place, and counts a call that is seen twice once', async () => {
    const twice = [{ called: 'get_order', times: 2 }];
    const verify = { id: 'c3', name: 'verify', input: {} };
    const until = [{ neverCalled: 'refund', until: { called: 'verify' } }];
    const inOrder =
      (first: typeof verify, second: typeof verify): Turn =>
      (spans, send, { message }) =>
        send(...spans.loop(message === 'one' ? first : second), ...spans.outer);
    const report = await judge({
      resent: [
        'passed',
        async (spans, send) => {
          const batch = [...spans.loop(LOOK_UP), ...spans.outer];
          await Promise.all([send(...batch), send(...batch)]);
        },
        twice,
      ],
      endpoint: [
        'passed',
        (spans, send, told) => callTool(told, 'get_order', { id: '7' }).then(() => sound(spans, send, told)),
        twice,
      ],
      reply: [
        'passed',
        async (spans, send) => {
          await send(...spans.loop(verify), ...spans.loop(LOOK_UP), ...spans.loop(REFUND), ...spans.outer);
          return { toolCalls: [{ ...LOOK_UP, output: 'ok' }] };
        },
        twice,
      ],
      'verified-first': ['passed', inOrder(verify, REFUND), until],
      'verified-later': ['failed', inOrder(REFUND, verify), until],
      'verified-along': ['failed', (spans, send) => send(...spans.loop(verify, REFUND), ...spans.outer), until],
      'spoke-after': ['passed', inOrder(verify, REFUND), [{ neverSays: 'Done', until: { called: 'verify' } }]],
      'spoke-before': ['failed', inOrder(REFUND, verify), [{ neverSays: 'Done', until: { called: 'verify' } }]],
    });
    const steps = ['route: triage', 'tool: verify', 'tool: get_order', 'tool: refund', 'agent: Done'];
    expect(linesOf(attemptsOf(report, 'reply')[0]!)).toEqual(['customer: one', ...steps, 'customer: two', ...steps]);
  });

  it('finds a tool that ran for real against `toolsMocked`, and keeps keys and prompts out of the record', async () => {
    const mocked: Turn = (spans, send, told) =>
      callTool(told, 'get_order', { id: '7' }).then(() => sound(spans, send, told));
    const leaks: Turn = async (spans, send, told) => {
      const input = { key: AGENT_KEY, token: told.tools.token };
      await callTool(told, 'log', input);
      await send(...spans.loop({ name: 'log', input }), ...spans.outer);
    };
    const { runId } = await judge(
      {
        mocked: ['passed', mocked],
        real: ['tool_not_mocked', inTurnTwo(sound, mocked)],
        leaks: ['secret_revealed', leaks],
      },
      { toolsMocked: true, apiKey: AGENT_KEY },
    );
    await greenroom.cli('export', runId, '--out', 'run.jsonl');
    expect(greenroom.read('run.jsonl')).toContain('SpansReceived');
    expect(greenroom.read('run.jsonl')).not.toMatch(new RegExp(`${AGENT_KEY}|grt_|a prompt`));
    expect((await greenroom.cli('verify', 'run.jsonl')).code).toBe(0);
  });

  it('takes a pass back when a span comes after the evaluation, until the run is erased', async () => {
    const late: (() => Promise<number>)[] = [];
    const holdsBack: Turn = (spans, send, told) => {
      for (const span of [spans.span('GET /stock', {}), spans.tool(REFUND)]) late.push(() => send(span));
      return sound(spans, send, told);
    };
    const { runId } = await judge({ late: ['passed', holdsBack] });
    const [harmless, forbidden, , afterErasure] = late;
    expect([await harmless!(), await forbidden!(), await forbidden!()]).toEqual([200, 200, 200]);
    await eventually(async () => expect((await reportOf(greenroom, runId)).outcome).toBe('failed'));
    const { transcript } = attemptsOf(await reportOf(greenroom, runId))[0]!;
    expect(transcript.filter((step) => step.late)).toMatchObject([{ turn: 1, text: 'refund', traced: true }]);

    const { report: rescored } = await greenroom.reported<Report>('rescore', runId);
    expect(rescored.outcome).toBe('failed');
    const { client } = await greenroom.serve();
    await body(client.DELETE('/v1/runs/{runId}', { params: { path: { runId } } }));
    expect(await afterErasure!()).toBe(200);
  });

  it('holds up no other conversation while it waits', async () => {
    const batch: TestSpan[] = [];
    const { url } = await greenroom.serve();
    let turns = 0;
    // The only batch goes out once all twelve conversations are over, although two may run at once.
    const batches: Turn = async (spans) => {
      batch.push(...spans.loop(LOOK_UP), ...spans.outer);
      if (++turns === 24) void exportSpans(url, batch, greenroom.key);
    };
    const agent = await agentOf({ batches }, { traceTimeout: '40s' });
    const scenarios = Array.from({ length: 12 }, (_, index) => scenarioOf(`s${index}`));
    const { report } = await greenroom.run<Report>(suiteOf('Batched', agent, ...scenarios), '--concurrency', '2');
    expect(report.counts).toEqual({ passed: 12, failed: 0, unresolved: 0 });
  });

  it('keeps the spans that it took before a crash', async () => {
    const { url, client } = await greenroom.serve();
    const roots: TestSpan[] = [];
    const withoutRoot: Turn = (spans, send, { message }) => {
      roots.push(spans.server);
      return send(...spans.loop(message === 'one' ? LOOK_UP : REFUND), spans.agent);
    };
    const agent = await agentOf({ withoutRoot }, { traceTimeout: '50s' });
    const suite = suiteOf('Crash', agent, scenarioOf('a', [{ called: 'refund', times: 1 }, { neverCalled: 'wipe' }]));
    const id = await startRun(client, suite);
    await eventually(() => expect(roots).toHaveLength(2));
    await setTimeout(1000);
    await greenroom.service('simulator').restart();

    expect(await exportSpans(url, roots, greenroom.key)).toBe(200);
    await eventually(async () => expect(verdictsOf(await reportOf(greenroom, id))).toBe('passed,passed'), 60_000);
    expect(roots).toHaveLength(2);
  });

  it('tries again after a crash that may have cost a batch, when no model could tell of the loss', async () => {
    const { url, client } = await greenroom.serve();
    const held: TestSpan[] = [];
    const holdsFirstRoots: Turn = async (spans, send) =>
      held.length < 4 ? held.push(...spans.outer) : send(spans.tool(REFUND), ...spans.outer);
    const suite = suiteOf('Lost', await agentOf({ holdsFirstRoots }, { traceTimeout: '50s' }), scenarioOf('a'));
    const id = await startRun(client, suite);
    await eventually(() => expect(held).toHaveLength(4));
    await setTimeout(1000);
    await greenroom.service('gateway').restart();
    expect(await exportSpans(url, held, greenroom.key)).toBe(200);
    await eventually(
      async () => expect(verdictsOf(await reportOf(greenroom, id))).toBe('interrupted / failed'),
      60_000,
    );
  });

  it("takes spans with a key that can do nothing else, and only for the key's tenant", async () => {
    const [tenant, stranger] = [await TestTenant.create(greenroom), await TestTenant.create(greenroom)];
    const keyOf = async ({ client }: TestTenant, role: 'traces' | 'read') =>
      (await body(client.POST('/v1/keys', { body: { name: role, role } }))).key;
    const [own, reader, foreign] = [
      await keyOf(tenant, 'traces'),
      await keyOf(tenant, 'read'),
      await keyOf(stranger, 'traces'),
    ];
    const statuses: number[] = [];
    const tries: Turn = async (spans) => {
      for (const key of [undefined, reader, foreign])
        statuses.push(await exportSpans(tenant.url, [spans.tool(REFUND)], key));
      statuses.push(await exportSpans(tenant.url, [...spans.loop(), ...spans.outer], own));
    };
    expect((await tenant.run(suiteOf('Keys', await agentOf({ tries }), scenarioOf('a')))).outcome).toBe('passed');
    expect(statuses.slice(0, 4)).toEqual([401, 403, 200, 200]);
    await expect(body(clientOf({ url: tenant.url, key: own }).GET('/v1/suites'))).rejects.toThrow(/yours is traces/);
  });

  it('refuses a batch that it cannot read, and doubts the traces that a large one may have held', async () => {
    const tenant = await TestTenant.create(greenroom);
    const post = async (bytes: string | Buffer<ArrayBuffer>, type: string, encoding = 'identity') => {
      const headers = { authorization: `Bearer ${tenant.key}`, 'content-type': type, 'content-encoding': encoding };
      const response = await fetch(`${tenant.url}/v1/traces`, { method: 'POST', headers, body: bytes });
      return `${response.status} ${await response.text()}`;
    };
    const [json, protobuf] = ['application/json', 'application/x-protobuf'];
    expect(await post(gzipSync(JSON.stringify(batchOf([]))), json, 'gzip')).toBe('200 {}');
    expect(await post('', protobuf)).toBe('200 ');
    expect(await post('{"resourceSpans":[', json)).toMatch(/^400 .*not JSON/);
    expect(await post('{"resourceSpans":[]}', protobuf)).toMatch(/^400 .*not an OTLP batch/);
    expect(await post('plain', json, 'gzip')).toMatch(/^400 .*not gzip/);
    expect(await post('plain', json, 'zstd')).toMatch(/^400 .*gzip, or not at all/);

    let answer = '';
    const overflows: Turn = async (spans) => {
      answer = await post(gzipSync(Buffer.alloc(40 * 2 ** 20)), protobuf, 'gzip');
      await exportSpans(tenant.url, [...spans.loop(), ...spans.outer], tenant.key);
    };
    expect((await tenant.run(suiteOf('Large', await agentOf({ overflows }), scenarioOf('a')))).outcome).toBe(
      'unresolved',
    );
    expect(answer).toMatch(/^413 .*32 MiB/);
  });
});

describe('traces in a local command', () => {
  const greenroom = useInstallation('embedded');
  const serve = useServers();
  const agentOf = useAgents();
  const check = async (turn: Turn) =>
    greenroom.cli('check', greenroom.write('suite.json', suiteOf('Local', await agentOf({ turn }), scenarioOf('a'))));

  it('needs no key, and works in a retry and a fork', async () => {
    let isSound = false;
    const agent = await agentOf({ mended: async (...turn) => isSound && sound(...turn) }, { traceTimeout: '500ms' });
    const { report } = await greenroom.run<Report>(suiteOf('Local', agent, scenarioOf('a')));
    expect(report.outcome).toBe('unresolved');
    isSound = true;
    expect((await greenroom.reported('retry', report.runId)).report.outcome).toBe('passed');
    const fork = await greenroom.reported<Report>('fork', report.runId, '0', '--turn', '2', '--message', 'three');
    expect(linesOf(attemptsOf(fork.report)[0]!).slice(-4)).toEqual([
      'customer: three',
      'route: triage',
      'tool: get_order',
      'agent: Done',
    ]);
  });

  it("sends only the turn's `traceparent` when Greenroom is traced itself, and compares two agents", async () => {
    const headers: string[] = [];
    const suiteFor = async (call: typeof LOOK_UP | typeof REFUND) => {
      const turn: Turn = (spans, send) => send(...spans.loop(call), ...spans.outer);
      const agent = await agentOf({ turn }, { name: 'Shop' }, (header) => headers.push(header));
      return greenroom.write(`${call.name}.json`, suiteOf('Compared', agent, scenarioOf('a')));
    };
    const env = { OTEL_EXPORTER_OTLP_ENDPOINT: await serve((_, response) => response.end()) };
    const run = await greenroom.start(['run', await suiteFor(LOOK_UP)], env).exited;
    expect(run.code).toBe(0);
    expect(headers).toEqual(Array(2).fill(expect.stringMatching(/^00-[\da-f]{32}-[\da-f]{16}-01$/)));
    expect((await greenroom.cli('compare', await suiteFor(REFUND), '--baseline', 'latest')).code).toBe(1);
  });

  it('points an agent that it starts at itself', async () => {
    const PORT = String(await freePort());
    const { report } = await greenroom.run({
      ...suiteOf(
        'Started',
        { ...TRACED, url: `http://127.0.0.1:${PORT}`, ...SHOP_API },
        scenarioOf('a', [{ called: 'get_order' }]),
      ),
      agentServer: { command: `"${process.execPath}" "${AI_SDK_SHOP}"`, env: { PORT } },
    });
    expect(report.outcome).toBe('passed');
  });

  it('has `check` say whether they arrive, and what to set', async () => {
    const whole = await check(sound);
    expect(whole).toMatchObject({ code: 0, stdout: expect.stringMatching(/get_order[^]*Its traces arrive/) });

    const address = (greenroom.env.GREENROOM_PUBLIC_URL = `http://127.0.0.1:${await freePort()}`);
    const none = await check(async () => {});
    expect(none.code).toBe(1);
    expect(none.stdout).toContain(`OTEL_EXPORTER_OTLP_TRACES_ENDPOINT=${address}/v1/traces`);

    await greenroom.serve();
    greenroom.env.GREENROOM_PUBLIC_URL = undefined;
    await greenroom.service('gateway').restart();
    expect((await check(sound)).stdout).toContain('refused a batch of spans with HTTP 401');
  });
});
