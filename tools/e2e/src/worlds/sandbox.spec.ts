import { afterEach, beforeEach, describe, expect, it } from '@jest/globals';
import { body, type Schemas } from '@greenroom/sdk';
import { eventually, MODES, serveOnLoopback, TestTenant, useInstallation, useStandIn } from '@greenroom/testing';
import { saying, sendJson, type Told } from '../agents/fixtures/serving.ts';
import { stored } from '../stored.ts';
import {
  attemptsOf,
  callsOf,
  cancel,
  look,
  obeying,
  outcomesOf,
  reasonOf,
  scenario,
  serveSandbox,
  TOOLS,
  type Report,
} from './shop.ts';

const KEY = 'sandbox-key-5f1c9a77e2b8';
const CANCELLED = { state: { orders: { 7: { status: 'cancelled' } } } };

const standIn = useStandIn();
let sandbox: Awaited<ReturnType<typeof serveSandbox>>;

beforeEach(async () => {
  standIn.answer('agent', obeying);
  sandbox = await serveSandbox();
});
afterEach(async () => {
  await sandbox.close();
  expect([...sandbox.sessions.keys()]).toEqual([]);
});

const suiteOf = (name: string, scenarios: object[]) =>
  standIn.suite({ name, agent: { tools: TOOLS }, world: { url: sandbox.url, apiKey: KEY }, scenarios });
const sent = (pattern: RegExp) => sandbox.requests.filter(({ line }) => pattern.test(line));

describe.each(MODES)('a sandbox, %s', (mode) => {
  const greenroom = useInstallation(mode);

  it('answers the tools, is checked offline, and leaves neither its key nor, once the run is erased, its state', async () => {
    const { client } = await greenroom.serve();
    sandbox.start = () => ({ owner: 'A rare name' });
    const scenarios = (late: object) => [
      scenario(
        'right',
        [[cancel('9'), cancel('7')], [look('7')]],
        [{ anyOf: [{ endsLike: [cancel('9'), cancel('7')] }] }, CANCELLED],
      ),
      scenario('wrong', [[cancel('8')]], [late], { state: { locked: true }, context: { plan: 'gold' } }),
      scenario('no-such-tool', [[]], [{ endsLike: [{ tool: 'note' }] }]),
    ];
    const { report, stdout } = await greenroom.run<Report>(suiteOf('Sandbox', scenarios({ endsLike: [cancel('7')] })));
    expect(outcomesOf(report)).toEqual({ right: 'passed', wrong: 'failed', 'no-such-tool': 'unresolved' });
    expect(callsOf(attemptsOf(report, 'right')[0]!)[0]).toMatchObject({ origin: 'sandbox', error: 'No such order' });
    expect(stdout).toContain(`The sandbox at ${sandbox.url} answered`);
    expect(sent(/POST \/sessions$/).map((request) => JSON.parse(request.body) as object)).toContainEqual({
      scenarioId: 'wrong',
      sessionId: expect.any(String),
      context: { plan: 'gold' },
      state: { locked: true },
    });
    expect(new Set(sandbox.requests.map(({ authorization }) => authorization))).toEqual(new Set([`Bearer ${KEY}`]));

    const fork = await greenroom.reported<Report>('fork', report.runId, '0', '--turn', '2');
    expect(callsOf(attemptsOf(fork.report, 'right')[0]!).at(-1)!.output).toMatchObject({ status: 'cancelled' });
    expect(fork.code).toBe(0);

    const requests = sandbox.requests.length;
    await body(
      client.PUT('/v1/suites', {
        body: suiteOf('Sandbox', scenarios({ endsLike: [cancel('8')] })) as Schemas['Suite'],
      }),
    );
    const rescored = await greenroom.reported<Report>('rescore', report.runId, '--current-criteria');
    expect(reasonOf(rescored.report, 'wrong')).toContain('not played in the sandbox');
    await greenroom.cli('export', report.runId, '--out', 'run.jsonl');
    expect((await greenroom.cli('verify', 'run.jsonl')).code).toBe(0);
    expect(greenroom.read('run.jsonl').match(/"WorldTextStored"/g)).toHaveLength(1);
    expect(sandbox.requests).toHaveLength(requests);

    await client.DELETE('/v1/runs/{runId}', { params: { path: { runId: report.runId } } });
    await eventually(async () =>
      expect((await stored(greenroom)).join()).not.toMatch(new RegExp(`A rare name|${KEY}`)),
    );
  });

  it('serves an agent that calls it without Greenroom', async () => {
    const server = await serveOnLoopback((_, response, text) => {
      const { sessionId, message } = JSON.parse(text) as Told;
      const { state } = sandbox.sessions.values().find((session) => session.sessionId === sessionId)!;
      state.orders[message]!.status = 'cancelled';
      sendJson(response, saying('Done'));
    });
    const scenarios = ['7', '8'].map((id) => ({ id, name: id, script: [id], criteria: [{ endsLike: [cancel('7')] }] }));
    const agent = { name: 'staging', type: 'http', url: server.url, toolsMocked: false };
    const { report } = await greenroom.run<Report>({ name: 'Direct', agent, world: { url: sandbox.url }, scenarios });
    await server.close();
    expect(outcomesOf(report)).toEqual({ 7: 'passed', 8: 'failed' });
    expect(attemptsOf(report, '8')[0]!.transcript.at(-1)!.changes).toEqual([
      { path: ['orders', '8', 'status'], before: 'pending', after: 'cancelled' },
    ]);
  });

  it('blames no agent for sessions that start differently', async () => {
    sandbox.start = () => ({ openedAt: sandbox.requests.length });
    const { report } = await greenroom.run<Report>(
      suiteOf('Uneven', [scenario('a', [[cancel('7')]], [{ endsLike: [cancel('7')] }])]),
    );
    expect(report.outcome).toBe('unresolved');
    expect(reasonOf(report, 'a')).toContain('began in different states, at openedAt');
  });

  it.each(['an error', 'a crash'])('never sends a call again after %s, and closes the session', async (mishap) => {
    await greenroom.serve();
    const stall = () => (mishap === 'a crash' ? new Promise<never>(() => {}) : 503);
    sandbox.intercept = (line) =>
      line.endsWith('cancel_order') && sent(/cancel_order/).length === 1 ? stall() : undefined;
    const runId = (
      await greenroom.cli(
        'run',
        greenroom.write('lost.json', suiteOf('Lost', [scenario('a', [[cancel('7')]], [CANCELLED])])),
        '--detach',
      )
    ).stdout.trim();
    await eventually(() => expect(sent(/cancel_order/)).not.toEqual([]));
    if (mishap === 'a crash') {
      await greenroom.service('simulator').kill();
      await greenroom.service('simulator').start();
    }
    const { report } = await greenroom.reported<Report>('watch', runId);
    expect(attemptsOf(report, 'a')).toMatchObject([{ fault: { kind: 'outage' } }, { outcome: 'passed' }]);
    expect(new Set(sent(/cancel_order/).map(({ line }) => line)).size).toBe(sent(/cancel_order/).length);
  });

  it('closes the session of a run that is cancelled', async () => {
    await greenroom.serve();
    standIn.answer('agent', () => new Promise(() => {}));
    const file = greenroom.write(
      'stalled.json',
      suiteOf('Stalled', [scenario('a', [[]], [{ endsLike: [cancel('7')] }])]),
    );
    const runId = (await greenroom.cli('run', file, '--detach')).stdout.trim();
    await eventually(() => expect(standIn.requests.agent).toHaveLength(1));
    expect((await greenroom.cli('cancel', runId)).stdout).toContain('1 unresolved');
    expect(sent(/POST \/sessions$/)).toHaveLength(1);
  });

  it("is behind a tenant's address guard", async () => {
    const tenant = await TestTenant.create(greenroom);
    const run = await tenant.run(suiteOf('Guarded', [scenario('a', [[]], [CANCELLED])]));
    expect(run.stop?.message).toContain('The sandbox failed at POST /sessions');
    expect(sandbox.requests).toEqual([]);
  });
});

describe('a local run on a sandbox', () => {
  const greenroom = useInstallation('embedded');

  it('closes its sessions when it is interrupted', async () => {
    standIn.answer('agent', () => new Promise(() => {}));
    const running = greenroom.start([
      'run',
      greenroom.write('suite.json', suiteOf('Local', [scenario('a', [[]], [CANCELLED])])),
    ]);
    await eventually(() => expect(standIn.requests.agent).toHaveLength(1));
    expect(sandbox.sessions.size).toBe(1);
    await running.kill('SIGINT');
  });
});
