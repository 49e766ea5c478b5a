import { describe, expect, it } from '@jest/globals';
import type { Report } from '@greenroom/contracts';
import type { ShownComparison } from '@greenroom/wording';
import { judgeScores, MODES, useInstallation, useStandIn } from '@greenroom/testing';

const standIn = useStandIn();
const scenarios = (count: number, criterion: unknown = { says: 'refund' }) =>
  Array.from({ length: count }, (_, i) => ({ name: `Case ${i}`, script: [`Case ${i}.`], criteria: [criterion] }));
const agentSays = (text: string) => standIn.answer('agent', () => text);

describe.each(MODES)('what a gate must not pass, %s', (mode) => {
  const greenroom = useInstallation(mode);
  const file = (name: string, played: object[]) =>
    greenroom.write(`${name}.json`, standIn.suite({ name, agent: { name }, scenarios: played }));
  const run = async (...args: string[]) => (await greenroom.reported<Report>('run', ...args)).report.runId;
  const shown = (...args: string[]) => greenroom.reported<ShownComparison>(...(args as [string]));

  it('a regression whose failures were retried until they passed', async () => {
    agentSays('A refund.');
    const suite = file('Retried', scenarios(10));
    const baseline = await run(suite);
    agentSays('No.');
    const candidate = await run(suite);
    agentSays('A refund.');
    expect((await greenroom.cli('retry', candidate)).code).toBe(0);

    const { code, report, stdout } = await shown('comparison', candidate, '--baseline', baseline);
    expect({ code, verdict: report.verdict }).toEqual({ code: 1, verdict: 'regressed' });
    expect(report.scenarios[0]?.failures).toHaveLength(1);
    expect(stdout).toContain("the first verdict counts for 10 of the candidate's");
    expect((await greenroom.cli('comparison', candidate, '--baseline', candidate)).code).toBe(2);
  });

  it('the loss of every scenario in a suite of two', async () => {
    agentSays('A refund.');
    const suite = file('Small', scenarios(2));
    const baseline = await run(suite);
    agentSays('No.');
    const { code, report } = await shown('compare', suite, '--baseline', baseline);
    expect({ code, verdict: report.verdict }).toEqual({ code: 1, verdict: 'regressed' });
  });

  it('a scenario that was edited and now fails', async () => {
    agentSays('A refund.');
    await run(file('Edited', scenarios(3)));
    await greenroom.cli('export', 'latest', '--out', 'edited.jsonl');
    const edited = file('Edited', scenarios(3).with(2, scenarios(3, { says: 'sorry' })[2]!));
    const { code, report } = await shown('compare', edited, '--baseline', 'edited.jsonl', '--markdown', 'edited.md');
    expect({ code, unproven: report.unproven }).toEqual({ code: 3, unproven: ['Case 2'] });
    expect(greenroom.read('edited.md')).toMatch(/^## ⚠️[^]*no baseline to excuse it: Case 2/);
    expect((await greenroom.reported<Report>('show', 'latest')).report.runId).toBe(report.candidate.runId);
  });

  it('a baseline that is missing, damaged, unconfirmed or unlike, and it spends nothing on them', async () => {
    const suite = file('Refused', scenarios(1));
    const runId = await run(suite);
    await greenroom.cli('export', runId, '--out', 'whole.jsonl');
    greenroom.write('cut.jsonl', greenroom.read('whole.jsonl').slice(0, -20));
    const calls = standIn.requests.agent.length;
    const refusals: [RegExp, ...string[]][] = [
      [/^absent.jsonl cannot be read/, 'absent.jsonl'],
      [/cut short/, 'cut.jsonl'],
      [/--key checks the signer of a file/, runId, '--key', '0'.repeat(64)],
      [/is a Quick run/, runId, '--full'],
    ];
    for (const [reason, ...args] of refusals) {
      const { code, stderr } = await greenroom.cli('compare', suite, '--baseline', ...args);
      expect({ code, stderr }).toEqual({ code: 2, stderr: expect.stringMatching(reason) });
    }
    expect(standIn.requests.agent).toHaveLength(calls);
  });

  it('a run in which a kinder judge rescored some of the conversations', async () => {
    standIn.answer('judge', (asked) => judgeScores(asked, asked.text.includes('kind-judge') ? 10 : 0));
    const suite = file('Partly', scenarios(2, 'The agent helps'));
    const [baseline, candidate] = [await run(suite), await run(suite)];
    const rescore = (...args: string[]) => greenroom.cli('rescore', candidate, ...args);
    const verdict = async () => (await shown('comparison', candidate, '--baseline', baseline)).report.verdict;
    await rescore('0', '--judge', 'kind-judge', '--judge-url', standIn.model('judge').baseUrl);
    await rescore('1');
    expect(await verdict()).toBe('inconclusive');
    await rescore();
    expect(await verdict()).toBe('no_detectable_difference');
  });

  it('old passes, when stricter criteria were asked for', async () => {
    agentSays('A refund.');
    const suite = file('Stricter', scenarios(1));
    const [spent, whole] = [await run(suite, '--max-tokens', '1'), await run(suite)];
    await greenroom.cli('push', file('Stricter', scenarios(1, { says: 'sorry' })));
    expect((await greenroom.cli('rescore', spent, '--current-criteria')).code).toBe(3);
    expect((await greenroom.cli('rescore', whole, '--current-criteria')).code).toBe(1);
    expect(await greenroom.cli('retry', whole)).toMatchObject({ code: 2, stderr: expect.stringContaining('new run') });
  });

  it("a point's comparison that ran out of budget, whose cost was estimated first", async () => {
    const suite = file('Budget', scenarios(5));
    await greenroom.cli('point', suite, 'first\u001B[2J');
    expect((await greenroom.cli('points', 'Budget')).stdout).toMatch(/^1 .+ first\uFFFD\[2J .+ 5 scenarios\n$/);
    const { stdout } = await greenroom.cli('compare', file('Budget', scenarios(1)), '--estimate');
    expect(stdout).toMatch(/10 conversations from 5 scenarios\n.*Tokens: agent \d/);
    expect(standIn.requests.agent).toHaveLength(0);

    const { code, report } = await shown('compare', suite, '--max-tokens', '1', '--concurrency', '2');
    expect(code).toBe(3);
    expect(report.notices.join()).toMatch(/Stopped early.*same agent definition/);
  });
});
