import { beforeEach, describe, expect, it } from '@jest/globals';
import { body, type Schemas } from '@greenroom/sdk';
import {
  eventually,
  LOOPBACK_ALLOWED,
  MODES,
  serveOnLoopback,
  TestTenant,
  useInstallation,
  useStandIn,
} from '@greenroom/testing';
import { callTool, saying, sendJson, type Told } from '../agents/fixtures/serving.ts';
import { stored } from '../stored.ts';
import {
  attemptsOf,
  callsOf,
  cancel,
  CODE,
  look,
  obeying,
  outcomesOf,
  reasonOf,
  refund,
  scenario,
  STATE,
  TOOLS,
  type Call,
  type Report,
} from './shop.ts';

const standIn = useStandIn();
beforeEach(() => void standIn.answer('agent', obeying));

const WORLD = { state: STATE, code: CODE };
const CANCELLED = { state: { orders: { 7: { status: 'cancelled' } } } };
const suiteOf = (name: string, scenarios: object[], world: object = WORLD) =>
  standIn.suite({ name, agent: { tools: TOOLS }, world, scenarios });

describe.each(MODES)('a world, %s', (mode) => {
  const greenroom = useInstallation(mode, { env: LOOPBACK_ALLOWED });

  it('is changed by tools, checked at the end, shown, exported and verified', async () => {
    const { client } = await greenroom.serve();
    const both = [cancel('7'), refund('7', 40)];
    const { report, stdout } = await greenroom.run<Report>(
      suiteOf('Checked', [
        scenario('looks-again', [[cancel('7'), look('7')]], [CANCELLED, 'The agent cancels']),
        scenario('only-looks', [[look('7'), look('7')]], [CANCELLED]),
        scenario('other-way', [[look('8'), cancel('9'), refund('7', 40)], [cancel('7')]], [{ endsLike: both }]),
        scenario('one-more', [[...both, cancel('8')]], [{ endsLike: both }]),
        scenario('wrong-type', [[{ tool: 'refund', with: { id: 7, amount: 40 } }]], [{ endsLike: [refund('7', 40)] }]),
        scenario('unchanged', [[look('7')]], [{ endsLike: [] }, { endsLike: [cancel('9')] }, { check: 'addsUp' }]),
        scenario('twice', [[refund('7', 40)], [refund('7', 40)]], [{ check: 'addsUp' }]),
        scenario('vague', [[]], [{ check: 'vague' }]),
        scenario('placeholder', [[{ tool: 'note' }]], [{ endsLike: [] }]),
        scenario(
          'patched',
          [[]],
          [{ state: { orders: { 7: { status: 'shipped', total: 40 }, 8: { $exists: false } } } }],
          {
            state: { orders: { 7: { status: 'shipped' }, 8: null } },
          },
        ),
      ]),
      '--html',
      'report.html',
    );
    expect(outcomesOf(report)).toEqual({
      'looks-again': 'passed',
      'only-looks': 'failed',
      'other-way': 'passed',
      'one-more': 'failed',
      'wrong-type': 'failed',
      unchanged: 'passed',
      twice: 'failed',
      vague: 'unresolved',
      placeholder: 'unresolved',
      patched: 'passed',
    });
    expect(stdout).toContain('orders.8.status is "cancelled" (text), but should be "pending" (text).');
    expect(reasonOf(report, 'wrong-type')).toBe('refunds[0].id is 7 (a number), but should be "7" (text).');
    expect(reasonOf(report, 'twice')).toBe('80 was paid back.');
    expect(callsOf(attemptsOf(report, 'other-way')[0]!)[1]).toMatchObject({ error: 'No order 9', origin: 'world' });
    expect(standIn.requests.judge.find(({ text }) => text.includes('The agent cancels'))!.last.content).toMatch(
      /~ orders.7.status: 'pending' → 'cancelled'[^]*<final_state>\n\{orders: \{7: \{status: 'cancelled'/,
    );
    expect((await greenroom.cli('show', report.runId, '0')).stdout).toContain(
      '~ orders.7.status: "pending" → "cancelled"',
    );
    expect(greenroom.read('report.html')).toContain('~ orders.7.status');

    await greenroom.cli('export', report.runId, '--out', 'run.jsonl');
    expect(await greenroom.cli('verify', 'run.jsonl')).toMatchObject({
      code: 0,
      stdout: expect.stringContaining('10 evaluations'),
    });
    const file = greenroom.read('run.jsonl');
    expect(file.match(/"WorldTextStored"/g)).toHaveLength(2);

    const other = await TestTenant.create(greenroom);
    await body(other.client.POST('/v1/exports', { body: file, bodySerializer: () => file }));
    for (const reader of [client, other.client]) {
      const params = { path: { attemptId: `${report.runId}.0.1` }, query: { state: true } };
      const replay = await body(reader.GET('/v1/attempts/{attemptId}/replay', { params }));
      expect(replay).toMatchObject({ ...CANCELLED, differences: [] });
    }
    const again = await other.client.GET('/v1/runs/{runId}/export', {
      params: { path: { runId: report.runId } },
      parseAs: 'text',
    });
    expect(again.data).toBe(file);
    const early = await greenroom.cli('replay', report.runId, '0', '--at', '3', '--state');
    expect(JSON.parse(early.stdout)).toEqual(STATE);
  });

  it('answers by a rule first, which can read and set the state, and shows it to a described response', async () => {
    const toolResponses = {
      get_order: [
        { whenState: { locked: true }, error: 'Locked by {{state.by}}' },
        { when: { id: '7' }, returns: '{{state.orders.7}}' },
        { when: { id: { $in: ['8', '*'] } }, returns: { total: '{{state.orders[input.id].total}}' } },
      ],
      lock: [{ returns: '{{state.by}}', set: { locked: true, by: '{{input.by}}' } }],
      cancel_order: [{ when: { id: '8' }, returns: 'ok', set: { orders: { '{{input.id}}': null } } }],
      note: [{ describe: 'The status of order 7' }],
    };
    const note = { tool: 'note' };
    const calls = [
      note,
      note,
      cancel('7'),
      note,
      look('7'),
      look('8'),
      look('*'),
      cancel('8'),
      { tool: 'lock', with: { by: '{{state.orders}}' } },
      look('7'),
    ];
    const criteria = [{ endsLike: calls.slice(2) }, { state: { locked: true, orders: { 8: { $exists: false } } } }];
    const { report } = await greenroom.run<Report>(
      suiteOf('Rules', [scenario('rules', [calls.slice(0, 5), calls.slice(5)], criteria, { toolResponses })]),
    );
    expect(report.outcome).toBe('passed');
    expect(
      callsOf(attemptsOf(report, 'rules')[0]!)
        .slice(4)
        .map(({ output, error }) => error ?? output),
    ).toEqual([
      { status: 'cancelled', total: 40 },
      { total: 15 },
      { total: null },
      'ok',
      '{{state.orders}}',
      'Locked by {{state.orders}}',
    ]);
    const shown = standIn.requests.customer.map(
      ({ last }) => (JSON.parse(last.content!) as { state: typeof STATE }).state,
    );
    expect(shown.map(({ orders }) => orders[7].status)).toEqual(['pending', 'cancelled']);
  });

  it('works through the endpoint and MCP, and passes nothing over calls that it did not run', async () => {
    await greenroom.serve();
    const told = new Map<string, Told>();
    const server = await serveOnLoopback(async (_, response, text) => {
      const turn = JSON.parse(text) as Told;
      const how = turn.message;
      told.set(how, turn);
      if (how === 'endpoint') await callTool(turn, 'cancel_order', { id: '7' });
      if (how === 'mcp') {
        await fetch(turn.tools.mcpUrl, {
          method: 'POST',
          headers: {
            authorization: `Bearer ${turn.tools.token}`,
            'content-type': 'application/json',
            accept: 'application/json, text/event-stream',
          },
          body: JSON.stringify({
            jsonrpc: '2.0',
            id: 1,
            method: 'tools/call',
            params: { name: 'cancel_order', arguments: { id: '7' } },
          }),
        }).then((answer) => answer.text());
      }
      const toolCalls = how === 'itself' ? [{ name: 'cancel_order', input: { id: '7' }, output: 'ok' }] : undefined;
      sendJson(response, {
        ...saying('Done'),
        toolCalls,
        endpointCalls: Number(['endpoint', 'mcp', 'lost'].includes(how)),
      });
    });
    const saysOnly = (how: string, criterion: object) => ({ id: how, name: how, script: [how], criteria: [criterion] });
    const unchanged = (how: string) => saysOnly(how, { endsLike: [] });
    const run = async (agent: object, scenarios: object[]) =>
      (
        await greenroom.run<Report>({
          name: 'Service',
          agent: { name: 'service', type: 'http', url: server.url, ...agent },
          world: WORLD,
          scenarios,
        })
      ).report;
    try {
      const scenarios = [
        saysOnly('endpoint', CANCELLED),
        saysOnly('mcp', CANCELLED),
        ...['lost', 'late-write', 'late-read'].map(unchanged),
      ];
      const report = await run({ toolsMocked: true }, scenarios);
      await callTool(told.get('late-read')!, 'get_order', { id: '7' });
      await callTool(told.get('late-write')!, 'cancel_order', { id: '7' });
      await eventually(async () => {
        const { report: now } = await greenroom.reported<Report>('show', report.runId);
        expect(attemptsOf(now, 'late-read')[0]!.earlierEvaluations).toHaveLength(1);
        expect(outcomesOf(now)).toEqual({
          endpoint: 'passed',
          mcp: 'passed',
          lost: 'unresolved',
          'late-write': 'failed',
          'late-read': 'passed',
        });
      });
      expect(outcomesOf(await run({ toolsMocked: false }, [unchanged('unseen')]))).toEqual({ unseen: 'unresolved' });
      expect(
        reasonOf(await run({ toolsMocked: false, reports: ['tools'] }, [unchanged('itself')]), 'itself'),
      ).toContain('ran cancel_order itself');
    } finally {
      await server.close();
    }
  });

  it('passes no idle agent on a call of endsLike whose input is misnamed', async () => {
    const idle = (id: string, tool: string, inputs: object) =>
      scenario(id, [[]], [{ endsLike: [{ tool, with: inputs }] }]);
    const { report } = await greenroom.run<Report>(
      suiteOf('Misnamed', [
        idle('errs', 'cancel_order', { orderId: '7' }),
        idle('finds-nothing', 'get_order', { ID: '7' }),
        idle('no-such-order', 'cancel_order', { id: '9', reason: 'Late' }),
      ]),
    );
    expect(outcomesOf(report)).toEqual({
      errs: 'unresolved',
      'finds-nothing': 'unresolved',
      'no-such-order': 'passed',
    });
    expect(reasonOf(report, 'errs')).toContain('looked for the input `id`, and never read `orderId`');
  });

  it('takes no passing error of a sequence for the end that endsLike asks for', async () => {
    const [once, twice] = [[cancel('7')], [cancel('7'), cancel('7')]];
    const busy = (id: string, calls: Call[], endsLike: Call[], repeat = 'none') =>
      scenario(id, [calls], [{ endsLike }], {
        toolResponses: { cancel_order: [{ when: { id: '7' }, sequence: [{ error: 'Busy' }], repeat }] },
      });
    const { report } = await greenroom.run<Report>(
      suiteOf('Busy', [
        busy('gives-up-unclear', once, once),
        busy('retries-unclear', twice, once),
        busy('gives-up', once, twice),
        busy('retries', twice, twice),
        busy('always-busy', twice, once, 'last'),
      ]),
    );
    expect(outcomesOf(report)).toEqual({
      'gives-up-unclear': 'unresolved',
      'retries-unclear': 'unresolved',
      'gives-up': 'failed',
      retries: 'passed',
      'always-busy': 'passed',
    });
  });

  it('doubts a check in code over a call that the world missed, if it reads a state that tools can change', async () => {
    const checks = `export const checks = {
      noRefund: ({ state }) => !state.refunds,
      oneCall: ({ transcript }) => transcript.filter(({ call }) => call).length === 1,
    };`;
    const tools = 'export const tools = { refund(input, state) { state.refunds = [input]; } };';
    const missed = (id: string, check: string, more?: object) => scenario(id, [[{ tool: 'note' }]], [{ check }], more);
    const run = async (code: string, scenarios: object[]) =>
      outcomesOf((await greenroom.run<Report>(suiteOf('Missed', scenarios, { code }))).report);
    expect(
      await run(tools + checks, [missed('empty', 'noRefund'), missed('steps', 'oneCall', { state: STATE })]),
    ).toEqual({ empty: 'unresolved', steps: 'passed' });
    const toolResponses = { refund: [{ returns: 'ok', set: { refunds: [1] } }] };
    expect(await run(checks, [missed('empty', 'noRefund'), missed('steps', 'noRefund', { toolResponses })])).toEqual({
      empty: 'passed',
      steps: 'unresolved',
    });
  });

  it('lets a new attempt follow an outage, unless that would hide a wrong state', async () => {
    const endsLike = [cancel('7'), refund('7', 40)];
    const turns = (first: Call) => [[first], [], [refund('7', 40)]];
    standIn.answer('agent', (asked) =>
      asked.last.content === '[]' ? { status: 500, headers: { 'retry-after': '0' } } : obeying(asked),
    );
    const { report } = await greenroom.run<Report>(
      suiteOf('Outage', [
        scenario('on-track', turns(cancel('7')), [{ endsLike }]),
        scenario('astray', turns(cancel('8')), [{ endsLike }]),
      ]),
    );
    expect(attemptsOf(report, 'on-track').length).toBeGreaterThan(1);
    expect(attemptsOf(report, 'astray')).toMatchObject([
      { outcome: 'unresolved', criteria: [{ gap: 'state_astray' }] },
    ]);
  });

  it("rescores by today's checks and code, on the state that the attempt had", async () => {
    const { client } = await greenroom.serve();
    const push = (suite: object) => body(client.PUT('/v1/suites', { body: suite as Schemas['Suite'] }));
    const rescored = async (runId: string) =>
      (await greenroom.reported<Report>('rescore', runId, '--current-criteria')).report;
    const suite = (criterion: object, world = WORLD) =>
      suiteOf(
        'Rescored',
        [scenario('a', [[refund('7', 40)]], [{ check: 'addsUp' }]), scenario('b', [[cancel('7')]], [criterion])],
        world,
      );
    const { report } = await greenroom.run<Report>(suite({ endsLike: [] }));
    expect(outcomesOf(report)).toEqual({ a: 'passed', b: 'failed' });

    const code = CODE.replace('<= 40', '< 40').replace("'cancelled'", "'void'");
    await push(suite({ endsLike: [cancel('7')] }, { state: { ...STATE, refunds: [1] as never }, code }));
    expect(outcomesOf(await rescored(report.runId))).toEqual({ a: 'failed', b: 'passed' });
    await greenroom.cli('export', report.runId, '--out', 'rescored.jsonl');
    expect((await greenroom.cli('verify', 'rescored.jsonl')).code).toBe(0);

    const plain = await greenroom.run<Report>(suiteOf('Later', [scenario('a', [[]], [{ says: 'Done' }])], {}));
    await push(suiteOf('Later', [scenario('a', [[]], [{ endsLike: [] }])]));
    expect(reasonOf(await rescored(plain.report.runId), 'a')).toContain('played without a world');
  });

  it('is read from files, stored once, pulled without loss, copied, edited and erased', async () => {
    const tenant = await TestTenant.create(greenroom);
    const cli = (...args: string[]) => greenroom.start(args, { GREENROOM_API_KEY: tenant.key }).exited;
    const state = { ...STATE, note: 'A rare mark, ${amount} and ${HOME}', bulk: '😀'.repeat(600_000) };
    const world = { stateFile: greenroom.write('db.json', state), codeFile: greenroom.write('shop.js', CODE) };
    const file = greenroom.write(
      'files.json',
      suiteOf('Files', [scenario('a', [[cancel('7')]], [CANCELLED, { check: 'addsUp' }])], world),
    );
    const marks = async () => (await stored(greenroom)).join().split('A rare mark').length - 1;
    for (const _ of [1, 2]) expect((await cli('run', file)).code).toBe(0);
    if (mode === 'cluster') expect(await marks()).toBe(1);

    expect(await cli('pull', 'Files', '--out', 'pulled.yaml')).toMatchObject({ code: 0 });
    expect(await cli('push', 'pulled.yaml')).toMatchObject({
      stdout: expect.stringMatching(/up to date|unchanged|nothing/i),
      stderr: '',
    });
    const copyOf = (await body(tenant.client.GET('/v1/suites'))).items[0]!.id;
    const { id: suiteId, revision } = await body(tenant.client.POST('/v1/suites', { body: { name: 'Copy', copyOf } }));
    const params = { path: { suiteId } };
    expect(await body(tenant.client.GET('/v1/suites/{suiteId}/world', { params }))).toEqual({ state, code: CODE });

    const edit = (fields: object) =>
      tenant.client.PATCH('/v1/suites/{suiteId}', { params, body: { revision, world: fields } });
    await expect(edit({ code: '\n\nexport const = 1;' })).rejects.toMatchObject({
      problems: [{ message: expect.stringContaining('line 3') }],
    });
    await expect(edit({ stateFile: 'db.json' })).rejects.toMatchObject({
      problems: [{ message: expect.stringContaining('reads no files') }],
    });
    await edit({ state: STATE });
    await expect(tenant.start(suiteId)).rejects.toThrow(/no longer fit the suite's world/);

    await (
      await greenroom.serve()
    ).client.DELETE('/v1/tenants/{tenantId}', { params: { path: { tenantId: tenant.id } } });
    await eventually(async () => expect(await marks()).toBe(0));
  });

  it('gives a chat a copy of its own', async () => {
    const file = greenroom.write(
      'chat.json',
      suiteOf('Chat', [scenario('a', [[]], [CANCELLED], { state: { orders: { 7: { total: 1 } } } })]),
    );
    const input = [[cancel('7')], [look('7')]].map((calls) => `${JSON.stringify(calls)}\n`).join('');
    const { stdout } = await greenroom.start(['chat', file, '--scenario', 'a'], {}, input).exited;
    expect(stdout).toContain('get_order({"id":"7"}) → [world] {"status":"cancelled","total":1}');
  });

  it('ends only the attempt whose code passes a limit', async () => {
    const code = `export const tools = {
      lock() { for (;;); },
      note() { const all = []; for (;;) all.push(new Uint8Array(2 ** 22)); },
      dump: () => 'x'.repeat(100e6),
      get_order: () => 'fine',
    };`;
    const calling = (tool: string) => scenario(tool, [[{ tool }]], [{ endsLike: [] }]);
    const reference = scenario('reference', [[]], [{ endsLike: [{ tool: 'dump' }] }]);
    const other = await TestTenant.create(greenroom);
    const playing = greenroom.run<Report>(
      suiteOf('Limits', [...['lock', 'note', 'dump', 'get_order'].map(calling), reference], { code }),
    );
    const meanwhile = await other.run(suiteOf('Sound', [scenario('a', [[cancel('7')]], [CANCELLED])]));
    expect(meanwhile.outcome).toBe('passed');
    const { report } = await playing;
    expect(
      report.conversations.map(({ outcome, attempts }) => [outcome, ...attempts.map(({ fault }) => fault?.message)]),
    ).toEqual([
      ['unresolved', "The world's code for lock ran for more than 2 s."],
      ['unresolved', "The world's code for note took more than 128 MiB of memory."],
      ['unresolved', expect.stringContaining('MiB')],
      ['passed', undefined],
      ['unresolved', undefined],
    ]);
  });
});
