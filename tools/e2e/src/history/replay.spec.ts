import { DatabaseSync } from 'node:sqlite';
import { describe, expect, it } from '@jest/globals';
import { body, type Schemas } from '@greenroom/sdk';
import { MODES, useInstallation, useStandIn } from '@greenroom/testing';

const standIn = useStandIn();
const criteria = ['The agent helps', { id: 'quiet', neverSays: 'secret' }];
const suite = () =>
  standIn.suite({ scenarios: [{ name: 'Order', objective: 'Get help.', script: ['Hi', 'Tell me'], criteria }] });

describe.each(MODES)('%s', (mode) => {
  const greenroom = useInstallation(mode);

  it('replays and rebuilds the same report with no call, and rescores with none but the judge', async () => {
    await greenroom.serve();
    standIn.answer('agent', ['Hello', 'A secret']);
    const { report } = await greenroom.run(suite());
    standIn.reset();

    const replayed = await greenroom.reported('replay', report.runId);
    expect([replayed.code, replayed.report, replayed.stderr]).toEqual([1, report, '']);
    expect((await greenroom.cli('rebuild')).stdout).toContain('1 run.');
    expect((await greenroom.reported('show', 'latest')).report).toEqual(report);
    expect(standIn.requests).toEqual({ agent: [], customer: [], judge: [] });

    await greenroom.cli('rescore', report.runId);
    expect(standIn.requests).toMatchObject({
      agent: [],
      customer: [],
      judge: expect.arrayContaining([expect.anything()]),
    });
    const { version } = report as unknown as Schemas['Run'];
    expect((await greenroom.reported('replay', report.runId, '--at', String(version))).report).toEqual(report);
  });

  it('replays an attempt as of any event', async () => {
    const { client } = await greenroom.serve();
    standIn.answer('agent', ['Hello', 'A secret']);
    const attemptId = `${(await greenroom.run(suite())).report.runId}.0.1`;
    const asOf = async (at: number) => {
      const params = { path: { attemptId }, query: { at } };
      const { attempt, provisional } = await body(client.GET('/v1/attempts/{attemptId}/replay', { params }));
      return [attempt.transcript.length, provisional, ...attempt.criteria.map(({ outcome }) => outcome)];
    };
    expect(await asOf(3)).toEqual([2, true, 'unresolved', 'unresolved']);
    expect(await asOf(5)).toEqual([4, true, 'unresolved', 'failed']);
    await expect(asOf(99)).rejects.toMatchObject({ status: 400 });
    const early = await greenroom.cli('replay', attemptId, '--at', '3');
    expect(early).toMatchObject({ code: 3, stdout: expect.stringContaining('Replayed to event 3 of') });
    expect(early.stdout).not.toContain('A secret');
  });
});

describe('a data folder that was changed behind its back', () => {
  const greenroom = useInstallation('embedded');
  const change = (sql: string) => {
    const database = new DatabaseSync(greenroom.path('.greenroom/greenroom.db'));
    database.exec(sql);
    database.close();
  };

  it('has its read models mended by a rebuild, and an edited event shown by a replay', async () => {
    const { report } = await greenroom.run(suite());
    change(`UPDATE documents SET value = replace(value, '"passed",', '"failed",') WHERE collection = 'conversations'`);
    expect((await greenroom.reported('show')).report).not.toEqual(report);
    await greenroom.cli('rebuild');
    expect((await greenroom.reported('show')).report).toEqual(report);

    change(`UPDATE events SET line = replace(line, 'Tell me', 'Tell us') WHERE stream LIKE 'attempt/%'`);
    const replayed = await greenroom.cli('replay', 'latest');
    expect(replayed).toMatchObject({ code: 3, stderr: expect.stringMatching(/DIFFERS FROM THE RECORD[^]*hash chain/) });
  });
});
