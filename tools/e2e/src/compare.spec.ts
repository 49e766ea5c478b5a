import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, it } from '@jest/globals';
import type { Report } from '@greenroom/contracts';
import type { ShownComparison } from '@greenroom/wording';
import {
  Child,
  freePort,
  Installation,
  judgeScores,
  MODES,
  ROOT,
  useInstallation,
  useStandIn,
} from '@greenroom/testing';

const standIn = useStandIn();
const scenarios = (count: number, says = 'refund') =>
  Array.from({ length: count }, (_, i) => ({ name: `Case ${i}`, script: [`Case ${i}.`], criteria: [{ says }] }));

/** The version named `worse` refuses the first `refused` cases. */
function refuse(refused: number): void {
  standIn.answer('agent', ({ text, last }) =>
    text.includes('worse') && Number(/\d+/.exec(String(last.content))) < refused
      ? 'No, @team.'
      : 'Your refund is on its way.',
  );
}

describe.each(MODES)('compare, %s', (mode) => {
  const greenroom = useInstallation(mode);
  const file = (name: string, instructions: string, fields: object) =>
    greenroom.write(`${name}.json`, standIn.suite({ name, agent: { name, instructions }, ...fields }));
  const compare = (...args: string[]) => greenroom.reported<ShownComparison>('compare', ...args);

  it("catches the example's regressed version, and names what broke", async () => {
    const agent = new Child(process.execPath, [join(ROOT, 'examples/support/server.ts')], {
      env: { PORT: String(await freePort()) },
    });
    const [SUPPORT_URL] = await agent.printed(/http\S+v1/);
    const env = { SUPPORT_URL };
    const models = `\nmodels: ${JSON.stringify(standIn.models)}\n`;
    const suite = greenroom.write(
      'example.yaml',
      readFileSync(join(ROOT, 'examples/support/suite.yaml'), 'utf8') + models,
    );
    await greenroom.start(['point', suite, 'good'], env).exited;
    const { code, stdout, stderr } = await greenroom.start(['compare', suite], {
      ...env,
      SUPPORT_VERSION: 'support-regressed',
    }).exited;
    await agent.kill();
    expect(stderr).toContain('40 conversations');
    expect(stdout).toMatch(/Regressed\. Scenarios: 7 broken, 0 fixed, 13 unchanged/);
    expect(stdout.match(/✗ .+greenroom show/g)).toHaveLength(7);
    expect(code).toBe(1);
  });

  it('plays 160 conversations in full, interleaved, and can be reopened down to the evidence', async () => {
    const free = scenarios(20).map(({ name }) => ({ name, objective: 'Get help.', criteria: ['The agent helps'] }));
    const suite = file('Full', 'same', { scenarios: free });
    await greenroom.cli('point', suite, 'first');
    expect(standIn.requests.agent).toHaveLength(0);
    const { code, report } = await compare(suite, '--point', 'first', '--full');
    expect({ code, verdict: report.verdict }).toEqual({ code: 0, verdict: 'no_detectable_difference' });

    const run = await greenroom.reported<Report>('show', report.candidate.runId);
    expect(run.report.conversations.map(({ side }) => side)).toEqual(Array.from({ length: 160 }, (_, i) => i % 2));
    expect((await greenroom.reported('comparison', report.candidate.runId)).report).toEqual(report);
  });

  it('never takes an easier plan for an improvement', async () => {
    await greenroom.cli('point', file('Easier', 'same', { scenarios: scenarios(10) }), 'hard');
    const { runId } = (await greenroom.reported('run', 'Easier.json')).report;
    const easier = file('Easier', 'same', { scenarios: scenarios(11, 'looked') });

    const withPoint = await compare(easier);
    expect(withPoint.report).toMatchObject({
      verdict: 'no_detectable_difference',
      candidate: { counts: { failed: 10 } },
    });
    expect(withPoint.stdout).toMatch(/Today's differs.*1 added.*10 changed/);

    const withRun = await compare(easier, '--baseline', runId);
    expect(withRun).toMatchObject({
      code: 3,
      report: { verdict: 'inconclusive', leftOut: { added: ['Case 10'], changed: { length: 10 } } },
    });
  });

  it('never takes a kinder judge for an improvement', async () => {
    standIn.answer('judge', (asked) => judgeScores(asked, asked.text.includes('kind-judge') ? 10 : 0));
    const judged = { scenarios: scenarios(10).map((scenario) => ({ ...scenario, criteria: ['The agent helps'] })) };
    const { runId } = (await greenroom.reported('run', file('Kinder', 'same', judged))).report;
    const models = { judge: { ...standIn.model('judge'), model: 'kind-judge' } };
    const { code, report } = await compare(file('Kinder', 'same', { ...judged, models }), '--baseline', runId);
    expect({ code, verdict: report.verdict }).toEqual({ code: 3, verdict: 'inconclusive' });
  });

  it('gates on a baseline exported elsewhere, with a comment for the pull request', async () => {
    refuse(8);
    const elsewhere = await new Installation('embedded').open();
    await elsewhere.run(standIn.suite({ name: 'Gate', scenarios: scenarios(20) }));
    await elsewhere.cli('export', 'latest', '--out', greenroom.path('main.jsonl'));
    await elsewhere.close();

    const suite = file('Gate', 'worse', { scenarios: scenarios(20) });
    const { code, report } = await compare(suite, '--baseline', 'main.jsonl', '--markdown', 'comment.md');
    expect(code).toBe(1);
    expect(report).toMatchObject({ verdict: 'regressed', difference: { difference: -0.4 } });
    expect(greenroom.read('comment.md')).toMatch(/^## ❌ Regressed[^]*### Broken\n\n#### Case 0[^]*refund/);

    refuse(1);
    expect((await compare(suite, '--baseline', 'main.jsonl')).code).toBe(1);
    expect((await compare(suite, '--baseline', 'main.jsonl', '--one-round')).code).toBe(0);
    expect((await greenroom.cli('comparison', 'latest', '--baseline', 'main.jsonl', '--fail-on', 'broken')).code).toBe(
      1,
    );
  });
});
