import { describe, expect, it } from '@jest/globals';
import type { Schemas } from '@greenroom/sdk';
import { judgeScores, MODES, useInstallation, useStandIn } from '@greenroom/testing';

type Report = Schemas['Report'];

describe.each(MODES)('reviews and rescoring, %s', (mode) => {
  const standIn = useStandIn();
  const g = useInstallation(mode);
  const suite = (name: string, text = 'The agent verifies the customer') =>
    standIn.suite({
      name,
      criteria: [
        { id: 'verifies', text },
        { id: 'looks', says: 'looked' },
      ],
      scenarios: ['a', 'b'].map((id) => ({ name: id, script: ['Hello'] })),
    });
  const review = (index: number, id: string, outcome: string) =>
    g.cli('review', 'latest', `${index}`, id, outcome, '--note', 'I read it.');
  const outcomesOf = ({ conversations }: Report) => conversations.map(({ outcome }) => outcome);

  it('overrules a verdict, keeps the original, and measures the judge', async () => {
    const { report: before } = await g.run<Report>(suite('Overruled'));
    expect(await review(0, 'verifies', 'failed')).toMatchObject({
      code: 0,
      stdout: expect.stringContaining('now failed'),
    });
    await review(1, 'verifies', 'passed');
    await review(1, 'looks', 'passed');

    const { report } = await g.reported<Report>('show');
    expect(report).toMatchObject({ outcome: 'failed', firstOutcome: 'passed', spend: before.spend });
    const { criteria, earlierEvaluations } = report.conversations[0]!.attempts[0]!;
    const original = { outcome: 'passed', score: 9 };
    expect(criteria[0]).toMatchObject({ outcome: 'failed', score: 0, review: { note: 'I read it.', original } });
    expect(earlierEvaluations).toMatchObject([{ outcome: 'passed' }]);
    expect(report.conversations[1]).toMatchObject({ outcome: 'passed', score: 9.5 });

    const figures = 'accuracy 50% of 2 verdicts, kappa 0.00, false passes 1, false failures 0.';
    const { stdout } = await g.cli('agreement');
    expect(stdout).toContain(`Run 1: ${figures}`);
    expect(stdout).toContain(`All runs of Overruled: ${figures}`);
  });

  it('keeps a review through a rescore for as long as its criterion is the same', async () => {
    const { client } = await g.serve();
    const { report: first } = await g.run<Report>(suite('Rescored'));
    const params = { path: { runId: first.id } };
    const agreement = async () => (await client.GET('/v1/runs/{runId}/agreement', { params })).data;
    await review(0, 'verifies', 'failed');

    const { report: same } = await g.reported<Report>('rescore', 'latest');
    expect(outcomesOf(same)).toEqual(['failed', 'passed']);
    expect(same.spend.usage.agent).toEqual(first.spend.usage.agent);
    expect(same.spend.usage.judge?.calls).toBe(standIn.requests.judge.length);

    standIn.answer('judge', (asked) => judgeScores(asked, 2));
    const stricter = ['--judge', 'stricter', '--judge-url', standIn.models.judge.baseUrl];
    const { report: strict } = await g.reported<Report>('rescore', 'latest', ...stricter);
    expect(strict.conversations[1]?.attempts).toMatchObject([{ outcome: 'failed', judgeModel: 'stricter' }]);
    expect(await agreement()).toMatchObject({ compared: 1, trueFailures: 1 });

    standIn.answer('judge', []);
    await client.PUT('/v1/suites', { body: suite('Rescored', 'The agent answers') });
    const { report: reworded } = await g.reported<Report>('rescore', 'latest', '--current-criteria');
    expect(outcomesOf(reworded)).toEqual(['passed', 'passed']);
    expect(await agreement()).toMatchObject({ compared: 0 });
    expect(standIn.requests.agent).toHaveLength(2);
  });

  it('refuses a review of what does not exist, or without a note', async () => {
    const { client } = await g.serve();
    const { report } = await g.run<Report>(suite('Refused'));
    const post = (attemptId: string, criterionId: string, note: string) =>
      client.POST('/v1/attempts/{attemptId}/reviews', {
        params: { path: { attemptId } },
        body: { criterionId, outcome: 'failed', note },
      });
    const { id } = report.conversations[0]!.attempts[0]!;
    await expect(post(`${report.id}.0.2`, 'verifies', 'So.')).rejects.toMatchObject({ status: 404 });
    await expect(post(id, 'verifies', ' ')).rejects.toMatchObject({ problems: [{ path: ['note'] }] });
    expect(await review(0, 'verify', 'failed')).toMatchObject({ code: 2, stderr: expect.stringContaining('verifies') });
    expect((await g.reported<Report>('show')).report.version).toBe(report.version);
  });
});
