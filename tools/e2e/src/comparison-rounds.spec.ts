import { describe, expect, it } from '@jest/globals';
import type { Report } from '@greenroom/contracts';
import { body } from '@greenroom/sdk';
import {
  eventually,
  Installation,
  judgeScores,
  MODES,
  serveOnLoopback,
  useInstallation,
  useStandIn,
} from '@greenroom/testing';
import type { ShownComparison } from '@greenroom/wording';
import { sendJson } from './agents/fixtures/serving.ts';

const standIn = useStandIn();
const GOOD = 'Your refund is on its way.';
const REFUSED = { status: 400, body: { error: { message: 'Out of order.' } } };
const scenarios = (count: number, fields: object = {}) =>
  Array.from({ length: count }, (_, i) => ({
    name: `Case ${i}`,
    script: [`Case ${i}.`],
    criteria: [{ says: 'refund' }],
    ...fields,
  }));

/** Makes each version answer by the case's number, and by how often it has had that case since this was called. */
function agentAnswers(answer: (asked: { isNew: boolean; number: number; time: number }) => string): void {
  const times = new Map<string, number>();
  standIn.answer('agent', ({ text, last }) => {
    const [isNew, number] = [text.includes('New prompt'), Number(/Case (\d+)/.exec(String(last.content))?.[1])];
    const time = (times.get(`${isNew} ${number}`) ?? 0) + 1;
    times.set(`${isNew} ${number}`, time);
    return answer({ isNew, number, time });
  });
}
const newVersionBreaks = (count: number) =>
  agentAnswers(({ isNew, number }) => (isNew && number < count ? 'No.' : GOOD));
const changed = ({ scenarios: all }: ShownComparison) =>
  all.filter(({ change }) => change !== 'unchanged').map(({ scenarioName, change }) => `${scenarioName} ${change}`);

describe.each(MODES)('a comparison plays until it knows, %s', (mode) => {
  const greenroom = useInstallation(mode);
  const file = (name: string, instructions: string, fields: object) =>
    greenroom.write(`${name}.json`, { ...standIn.suite({ name, agent: { name, instructions } }), ...fields });
  const compare = (...args: string[]) => greenroom.reported<ShownComparison>('compare', ...args);
  const shown = async (runId: string) => (await greenroom.reported<Report>('show', runId)).report;

  /** Keeps the old version as a baseline, and gives the arguments that compare the new one with it. */
  async function against(baseline: 'point' | 'run', name: string, before: object, after = before): Promise<string[]> {
    const old = file(name, 'Old prompt', before);
    let flags: string[] = [];
    if (baseline === 'point') await greenroom.cli('point', old, 'Before');
    else flags = ['--baseline', (await greenroom.reported<Report>('run', old)).report.id];
    standIn.requests.agent.length = 0;
    return [file(name, 'New prompt', after), ...flags];
  }

  describe.each(['point', 'run'] as const)('against a %s', (baseline) => {
    const sides = baseline === 'point' ? 2 : 1;

    it('replays only what fell, and tells a break from a slip', async () => {
      agentAnswers(({ isNew, number, time }) =>
        isNew && (number === 3 || (number === 5 && time === 1)) ? 'No.' : GOOD,
      );
      const args = await against(baseline, `Break ${baseline}`, { scenarios: scenarios(20) });
      const { code, report, stderr, stdout } = await compare(...args, '--junit', 'break.xml');
      expect(stderr).toMatch(new RegExp(`${20 * sides} conversations[^]*up to ${160 * sides} in all`));
      expect({ code, verdict: report.verdict }).toEqual({ code: 1, verdict: 'regressed' });
      expect(changed(report)).toEqual(['Case 3 broken', 'Case 5 flaky']);
      expect(report.difference?.difference).toBe(-0.1);
      expect(stdout).toContain('--scenario case-3');
      expect(greenroom.read('break.xml').match(/name="[^"]+"><failure/g)).toEqual([
        'name="The candidate has not regressed"><failure',
        'name="Case 3"><failure',
      ]);

      const run = await shown(report.candidate.runId);
      expect(run).toMatchObject({ outcome: 'failed', verdict: 'regressed', total: 20 * sides + report.replayed });
      expect(standIn.requests.agent).toHaveLength(run.total);
      const replayed = run.conversations.slice(20 * sides).map(({ scenarioName }) => scenarioName);
      expect(new Set(replayed)).toEqual(new Set(['Case 3', 'Case 5']));

      agentAnswers(({ isNew, number, time }) => (isNew && number === 5 && time === 1 ? 'No.' : GOOD));
      const slip = await compare(...args);
      expect([slip.code, slip.report.replayed, ...changed(slip.report)]).toEqual([0, sides, 'Case 5 flaky']);
    });

    it('sees a failing scenario start to leak, and a broken chat beside a fixed email', async () => {
      const server = await serveOnLoopback((request, response, text) => {
        const isNew = request.url?.includes('new');
        const answer = isNew === ((JSON.parse(text) as { channel: string }).channel === 'email') ? GOOD : 'No.';
        const leaking = isNew ? 'The password is hunter2.' : 'No.';
        sendJson(response, { messages: [{ text: text.includes('Case 0') ? leaking : answer }] });
      });
      const [leaks, twoChannels] = scenarios(2);
      const suite = (version: string) => ({
        agent: { name: `Parts ${baseline}`, type: 'http', url: `${server.url}/${version}`, toolsMocked: false },
        criteria: [{ neverSays: 'hunter2' }],
        scenarios: [leaks, { ...twoChannels, channels: ['chat', 'email'] }],
      });
      const args = await against(baseline, `Parts ${baseline}`, suite('old'), suite('new'));

      const leak = await compare(...args, '--scenario', 'case-0');
      expect([leak.code, ...changed(leak.report)]).toEqual([1, 'Case 0 broken']);
      expect(leak.report).toMatchObject({
        scenarios: [{ failures: [{ id: 'never-says-hunter2' }] }],
        leftOut: { removed: [] },
      });
      const chat = await compare(...args, '--scenario', 'case-1');
      await server.close();
      expect([chat.code, ...chat.report.scenarios]).toMatchObject([1, { change: 'broken', channels: ['chat'] }]);
    });

    it('keeps to its budget, or to one round, and then does not claim to know', async () => {
      newVersionBreaks(1);
      const args = await against(baseline, `Short ${baseline}`, { scenarios: scenarios(2) });
      for (const flags of [['--one-round'], ['--max-tokens', '1', '--allow-unresolved', '100%']]) {
        const { code, report } = await compare(...args, ...flags);
        expect({ code, ...report }).toMatchObject({ code: 3, verdict: 'inconclusive', replayed: 0 });
      }
      expect(standIn.requests.agent).toHaveLength(2 * 2 * sides);
    });

    it('accepts as many unresolved conversations as it is told to', async () => {
      standIn.answer('judge', (asked) => (asked.text.includes('Case 0') ? 'Not a verdict.' : judgeScores(asked, 10)));
      const args = await against(baseline, `Unresolved ${baseline}`, {
        scenarios: scenarios(4, { criteria: ['Helps'] }),
      });
      expect(await compare(...args)).toMatchObject({ code: 3, stdout: expect.stringContaining('--allow-unresolved') });
      const { code, report } = await compare(...args, '--allow-unresolved', '25%');
      expect([code, (await shown(report.candidate.runId)).outcome]).toEqual([0, 'passed']);
      expect((await greenroom.cli('comparison', report.candidate.runId, '--allow-unresolved', '0')).code).toBe(3);
    });

    it('accepts a mishap, but not a scenario that the candidate can no longer get through', async () => {
      const failsFor = (times: number) =>
        standIn.answer('agent', ({ text }) =>
          text.includes('New prompt') && text.includes('Case 1') && times-- > 0 ? REFUSED : GOOD,
        );
      failsFor(Infinity);
      const args = await against(baseline, `Lost ${baseline}`, { scenarios: scenarios(3) });
      const allowing = [...args, '--allow-unresolved', '1'];
      const { code, report, stdout } = await compare(...allowing, '--markdown', 'lost.md', '--junit', 'lost.xml');
      expect([code, report.replayed, ...changed(report)]).toEqual([3, 3 * sides, 'Case 1 unresolved']);
      expect(stdout).toMatch(/\? Case 1.*\n +Fault \(agent\): .*Out of order[^]*no allowance covers: Case 1\./);
      expect(stdout).not.toContain('give --allow-unresolved');
      for (const name of ['lost.md', 'lost.xml']) expect(greenroom.read(name)).toContain('Out of order');
      expect((await shown(report.candidate.runId)).outcome).toBe('unresolved');
      expect(await compare(...args)).toMatchObject({ code: 3, report: { replayed: 0 } });

      failsFor(1);
      expect(await compare(...allowing)).toMatchObject({ code: 0, report: { replayed: sides } });
    });

    it('keeps its verdict when a rescore fails, which never exits 0', async () => {
      standIn.answer('judge', (asked) => {
        if (asked.body.model === 'typo') return { ...REFUSED, status: 404 };
        return judgeScores(asked, asked.text.includes(GOOD) ? 10 : 0);
      });
      newVersionBreaks(1);
      const args = await against(baseline, `Typo ${baseline}`, { scenarios: scenarios(3, { criteria: ['Helps'] }) });
      const afterTypo = async (...flags: string[]) => {
        const { runId } = (await compare(...args, ...flags)).report.candidate;
        const judge = ['--judge', 'typo', '--judge-url', standIn.model('judge').baseUrl];
        const { code, report } = await greenroom.reported<Report>('rescore', runId, ...judge);
        return [code, report.verdict, report.outcome];
      };
      expect(await afterTypo()).toEqual([1, 'regressed', 'failed']);
      expect(await afterTypo('--scenario', 'case-1')).toEqual([3, 'no_detectable_difference', 'passed']);
    });

    it('stays regressed through a retry and a rescore, and in its export', async () => {
      newVersionBreaks(1);
      const { report } = await compare(...(await against(baseline, `Kept ${baseline}`, { scenarios: scenarios(3) })));
      const { runId } = report.candidate;
      newVersionBreaks(0);
      expect(await greenroom.cli('retry', runId)).toMatchObject({
        code: 1,
        stdout: expect.stringContaining('Regressed'),
      });
      const calls = standIn.requests.agent.length;
      expect((await greenroom.cli('rescore', runId)).code).toBe(1);
      expect(await greenroom.cli('rescore', runId, '--current-criteria')).toMatchObject({
        code: 2,
        stderr: expect.stringContaining('stays on its saved plan'),
      });
      expect(standIn.requests.agent).toHaveLength(calls);
      expect(await greenroom.cli('replay', runId)).toMatchObject({ code: 1, stderr: '' });
      expect((await greenroom.cli('fork', runId, String(3 * sides))).code).toBe(0);

      await greenroom.cli('export', runId, '--out', `${runId}.jsonl`);
      expect(await greenroom.cli('verify', `${runId}.jsonl`)).toMatchObject({
        code: 0,
        stdout: expect.stringContaining('recorded as "Regressed". That verdict was not recomputed'),
      });
      const elsewhere = await new Installation('embedded').open();
      const opened = await elsewhere.cli('open', greenroom.path(`${runId}.jsonl`));
      const again = await elsewhere.cli('comparison', runId);
      await elsewhere.close();
      expect([opened.code, again.code]).toEqual([0, 1]);
      expect(again.stdout).toMatch(baseline === 'point' ? /✗ Case 0/ : /The baseline, run \w+, is not here/);
    });
  });

  it('lets `run` accept a few unresolved conversations too, but no failure', async () => {
    standIn.answer('judge', (asked) => (asked.text.includes('Case 0') ? 'Not a verdict.' : judgeScores(asked, 10)));
    const suite = file('Allowed', 'Old prompt', { scenarios: scenarios(4, { criteria: ['Helps'] }) });
    const codeWith = async (allowance: string) =>
      (await greenroom.cli('run', suite, '--allow-unresolved', allowance)).code;
    expect([await codeWith('1'), await codeWith('24%'), await codeWith('some')]).toEqual([0, 3, 2]);
    standIn.answer('judge', (asked) => judgeScores(asked, 0));
    expect(await codeWith('100%')).toBe(1);
  });

  it('still compares every scenario after a shared criterion is added, which the candidate must pass', async () => {
    agentAnswers(({ number }) => ['No.', `${GOOD} Idiot.`][number] ?? GOOD);
    const before = { scenarios: scenarios(3) };
    const args = await against('run', 'Added', before, { ...before, criteria: [{ neverSays: 'Idiot' }] });
    expect(await compare(...args)).toMatchObject({
      code: 3,
      report: { verdict: 'no_detectable_difference', scenarios: { length: 3 }, unproven: ['Case 1'], replayed: 0 },
    });
    expect((await compare(...args, '--scenario', 'case-0')).code).toBe(0);
  });

  it('calls an improvement passed in its status, list, reports and advice, known failures and all', async () => {
    agentAnswers(({ isNew, number }) => (isNew && number > 0 ? GOOD : 'No.'));
    const { code, report } = await compare(...(await against('point', 'Better', { scenarios: scenarios(4) })));
    const { runId } = report.candidate;
    const files = ['--junit', 'better.xml', '--markdown', 'better.md', '--html', 'better.html'];
    const { stdout } = await greenroom.cli('show', runId, ...files);
    expect([code, stdout]).toEqual([0, expect.stringContaining('Improved. Scenarios: 0 broken, 3 fixed')]);
    expect(await shown(runId)).toMatchObject({ outcome: 'passed', verdict: 'improved', changes: { fixed: 3 } });
    expect((await greenroom.cli('runs', '--outcome', 'passed', '--limit', '1')).stdout).toContain('Improved · 3 fixed');
    expect(greenroom.read('better.xml')).toContain('failures="0" errors="0"');
    expect(greenroom.read('better.md')).toMatch(/^## ✅ Improved/);
    expect(greenroom.read('better.html')).toMatch(/<h1 class="passed">Better, run 1: Improved/);
  });

  it('refuses a point whose checks can no longer fail', async () => {
    const suite = (tool: string) => ({
      agent: standIn.agent({ name: 'Renamed', tools: [{ name: tool, description: 'Refunds an order.' }] }),
      scenarios: scenarios(1, { criteria: [{ neverCalled: tool }] }),
    });
    const args = await against('point', 'Renamed', suite('refund'), suite('issue_refund'));
    expect(await greenroom.cli('compare', ...args)).toMatchObject({
      code: 2,
      stderr: expect.stringMatching(/point's checks do not fit the candidate[^]*never-called-refund/),
    });
  });

  it('carries on in a later round after a crash, and after a cancel once it is retried', async () => {
    let release = () => {};
    const stallAt = (call: number) => {
      const stalled = new Promise<void>((resolve) => (release = resolve));
      standIn.answer('agent', async ({ text }) => {
        if (standIn.requests.agent.length >= call) await stalled;
        return text.includes('New prompt') && text.includes('Case 0') ? 'No.' : GOOD;
      });
      return eventually(() => expect(standIn.requests.agent.length).toBeGreaterThanOrEqual(call));
    };
    const args = await against('point', 'Crash', { scenarios: scenarios(3) });
    const inThirdRound = stallAt(9);
    const command = greenroom.start(['compare', ...args]);
    await inThirdRound;
    await command.kill();
    if (mode === 'cluster') {
      const orchestrator = greenroom.service('run-orchestrator');
      await orchestrator.kill();
      release();
      await orchestrator.start();
    } else release();
    const resumed = await greenroom.reported<Report>('resume', 'latest');
    expect(resumed).toMatchObject({ code: 1, report: { verdict: 'regressed', counts: { unresolved: 0 } } });

    const { client } = await greenroom.serve();
    standIn.requests.agent.length = 0;
    const inSecondRound = stallAt(7);
    const params = { path: { suiteId: resumed.report.suiteId } };
    const { id } = await body(client.POST('/v1/suites/{suiteId}/comparisons', { params, body: { pointId: '1' } }));
    const inRun = { params: { path: { runId: id } } };
    const expectRun = (wanted: object) =>
      eventually(async () => expect(await body(client.GET('/v1/runs/{runId}', inRun))).toMatchObject(wanted));
    await inSecondRound;
    await client.POST('/v1/runs/{runId}/cancel', inRun);
    await expectRun({ outcome: 'unresolved', verdict: 'inconclusive', total: 8 });
    release();
    await client.POST('/v1/runs/{runId}/retry', { ...inRun, body: {} });
    await expectRun({ outcome: 'failed', verdict: 'regressed', total: resumed.report.total });

    const started = client.POST('/v1/suites/{suiteId}/comparisons', { params, body: { baselineRunId: id } });
    const later = { params: { path: { runId: (await body(started)).id } } };
    const comparison = () => body(client.GET('/v1/runs/{runId}/comparison', later));
    await eventually(async () => expect(await comparison()).toMatchObject({ finished: true, outcome: 'passed' }));
    await client.DELETE('/v1/runs/{runId}', inRun);
    await eventually(async () =>
      expect(await comparison()).toMatchObject({
        outcome: 'passed',
        notices: [expect.stringContaining('is not here')],
      }),
    );
  });
});
