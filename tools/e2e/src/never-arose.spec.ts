import { describe, expect, it } from '@jest/globals';
import type { Report } from '@greenroom/contracts';
import type { ShownComparison } from '@greenroom/wording';
import { body } from '@greenroom/sdk';
import { fillSchema, judgeScores, MODES, useInstallation, useStandIn } from '@greenroom/testing';

const standIn = useStandIn();
const CONFIRMS = { id: 'confirms', text: 'Confirms before it refunds' };
const NAMED = [{ id: 'confirms', label: CONFIRMS.text }];
const NOTICE = `the shared criterion “${CONFIRMS.text}” never arose`;
const looks = (name: string) => ({ name, script: [`Case ${name}.`], criteria: [{ says: 'looked' }] });

/** The judge finds that nothing arose, except in conversations that hold this text. */
const arisesIn = (text = 'no conversation') =>
  standIn.answer('judge', (asked) =>
    asked.text.includes(text) ? judgeScores(asked, 9) : { json: fillSchema(asked.schema, { verdict: 'never_arose' }) },
  );

describe.each(MODES)('criteria that never arose, %s', (mode) => {
  const g = useInstallation(mode);
  const shared = (name: string) => standIn.suite({ name, criteria: [CONFIRMS], scenarios: ['A', 'B'].map(looks) });
  const namedAfter = async (...args: string[]) => {
    const { report } = await g.reported<Report>(...args);
    expect(report.notices.filter((notice) => notice.includes(NOTICE))).toHaveLength(report.neverArose ? 1 : 0);
    return report.neverArose;
  };

  it('are named by the run and in every report, if they are shared and arose nowhere', async () => {
    arisesIn();
    const formats = ['junit', 'markdown', 'csv', 'html'];
    const { code, stdout, report } = await g.run<Report>(
      shared('Named'),
      ...formats.flatMap((one) => [`--${one}`, one]),
    );
    expect({ code, neverArose: report.neverArose }).toEqual({ code: 0, neverArose: NAMED });
    for (const text of [stdout, ...formats.map((one) => g.read(one))]) expect(text).toContain(NOTICE);
    expect((await g.cli('show', report.id, '0')).stdout).toContain(`– (not applicable) ${CONFIRMS.text}`);

    await g.cli('export', report.id, '--out', 'named.jsonl');
    expect(await g.cli('erase', 'run', report.id)).toMatchObject({ code: 0 });
    const elsewhere = { GREENROOM_URL: '', GREENROOM_API_KEY: '' };
    await g.start(['open', 'named.jsonl', '--data-dir', 'opened'], elsewhere).exited;
    expect((await g.start(['show', report.id, '--data-dir', 'opened'], elsewhere).exited).stdout).toContain(NOTICE);
  });

  it('are counted over retries and reviews, and afresh by a whole rescore', async () => {
    arisesIn('Case A.');
    const { report } = await g.run<Report>(shared('Counted'));
    expect(report.neverArose).toBeUndefined();
    arisesIn();
    expect(await namedAfter('rescore', report.id, '1')).toBeUndefined();
    expect(await namedAfter('rescore', report.id)).toEqual(NAMED);
    await g.cli('rebuild');
    expect(await namedAfter('show', report.id)).toEqual(NAMED);
    arisesIn('Case B.');
    expect(await namedAfter('retry', report.id, '1')).toBeUndefined();
    arisesIn();
    expect(await namedAfter('rescore', report.id)).toEqual(NAMED);
    await g.cli('review', report.id, '0', 'confirms', 'passed', '--note', 'It did.');
    expect(await namedAfter('show', report.id)).toBeUndefined();
  });

  it('have arisen in a comparison if they have on either side', async () => {
    const suite = (instructions: string) =>
      g.write('sides.json', { ...shared('Sides'), agent: standIn.agent({ instructions }) });
    await g.cli('point', suite('Old rules'), 'Before');
    arisesIn('Old rules');
    expect((await g.cli('compare', suite('New rules'))).stdout).not.toContain(NOTICE);
    arisesIn();
    expect((await g.cli('compare', suite('New rules'))).stdout).toContain(NOTICE);
  });

  it("leave a conversation unresolved if they are the scenario's own, which is explained everywhere", async () => {
    const suite = g.write(
      'own.json',
      standIn.suite({ name: 'Own', scenarios: [{ ...looks('A'), criteria: [CONFIRMS] }] }),
    );
    const { report: baseline } = await g.reported<Report>('run', suite);
    arisesIn();
    const advice = /not applicable[^]*Change the scenario so that it arises/;
    const compared = await g.reported<ShownComparison>(
      'compare',
      suite,
      '--baseline',
      baseline.id,
      '--markdown',
      'own.md',
    );
    const { runId } = compared.report.candidate;
    expect(compared).toMatchObject({ code: 3, stdout: expect.stringMatching(advice) });
    expect(g.read('own.md')).toMatch(advice);
    expect((await g.cli('show', runId, '0')).stdout).toMatch(advice);
    expect((await g.cli('fork', baseline.id, '0')).stdout).toContain(`✓ → – (not applicable) ${CONFIRMS.text}`);

    const { client } = await g.serve();
    const { needsAttention } = await body(client.GET('/v1/runs/{runId}/insights', { params: { path: { runId } } }));
    expect(needsAttention).toMatchObject([{ label: CONFIRMS.text, failed: 0, unresolved: 0, notApplicable: 1 }]);
  });
});
