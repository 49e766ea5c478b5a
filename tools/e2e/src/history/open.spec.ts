import { existsSync } from 'node:fs';
import { describe, expect, it } from '@jest/globals';
import { body, greenroom as connect, type Schemas } from '@greenroom/sdk';
import { MODES, useInstallation, useStandIn } from '@greenroom/testing';

const standIn = useStandIn();

describe.each(MODES)('%s', (mode) => {
  const origin = useInstallation('embedded');
  const greenroom = useInstallation(mode);
  const file = () => origin.path('run.jsonl');
  let report: Schemas['Report'];

  it('refuses a damaged or foreign file, and changes nothing', async () => {
    ({ report } = await origin.run<Schemas['Report']>(standIn.suite()));
    await origin.cli('export', 'latest', '--out', file());
    const cut = origin.read('run.jsonl').slice(0, -200);
    expect((await greenroom.cli('open', greenroom.write('cut.jsonl', cut))).code).toBe(2);
    expect(existsSync(greenroom.path('.greenroom'))).toBe(false);

    const { client } = await greenroom.serve();
    const post = (text: string, key?: string) =>
      client.POST('/v1/exports', { params: { query: { key } }, body: text, bodySerializer: () => text });
    await expect(post(cut)).rejects.toThrow('cut short');
    await expect(post('{"name":"Shop"}')).rejects.toThrow('not a Greenroom export');
    await expect(post(origin.read('run.jsonl'), '0'.repeat(64))).rejects.toThrow('names the signer');
    expect((await body(client.GET('/v1/runs'))).items).toEqual([]);
  });

  it("opens a run read-only in the caller's tenant alone, and gives back the same bytes", async () => {
    const { client: operator, url } = await greenroom.serve();
    const { id: tenant, apiKey: key } = await body(operator.POST('/v1/tenants', { body: { name: 'Auditor' } }));
    const cli = (...args: string[]) => greenroom.start(args, { GREENROOM_API_KEY: key }).exited;
    const client = connect({ url, key });
    for (let times = 0; times < 2; times++) expect(await cli('open', file())).toMatchObject({ code: 0 });
    expect((await greenroom.cli('rebuild', '--tenant', tenant)).stdout).toContain('1 run.');

    const params = { path: { runId: report.id } };
    const opened = await body(client.GET('/v1/runs/{runId}/report', { params }));
    expect(opened).toEqual({ ...report, signer: expect.any(String), notices: [expect.stringContaining('read-only')] });
    expect((await body(client.GET('/v1/runs/{runId}/replay', { params }))).differences).toEqual([]);
    expect(await body(client.GET('/v1/runs/{runId}/export', { params, parseAs: 'text' }))).toBe(
      origin.read('run.jsonl'),
    );
    await expect(operator.GET('/v1/runs/{runId}', { params })).rejects.toMatchObject({ status: 404 });

    const attempt = { path: { attemptId: `${report.id}.0.1` } };
    const review = {
      criterionId: report.conversations[0]!.attempts[0]!.criteria[0]!.id,
      outcome: 'failed',
      note: 'No.',
    } as const;
    for (const write of [
      () => client.POST('/v1/runs/{runId}/retry', { params, body: { conversations: [0] } }),
      () => client.POST('/v1/runs/{runId}/rescore', { params, body: {} }),
      () => client.POST('/v1/attempts/{attemptId}/forks', { params: attempt, body: {} }),
      () => client.POST('/v1/attempts/{attemptId}/reviews', { params: attempt, body: review }),
    ])
      await expect(write()).rejects.toThrow('read-only');
    expect(standIn.requests).toEqual({ agent: [], customer: [], judge: [] });
  });

  it('opens a file that is many times the size of a message on the bus', async () => {
    const scenarios = Array.from({ length: 30 }, (_, i) => ({
      name: `Case ${i}`,
      script: [`Größe ${i}? `.repeat(4000)],
      criteria: [{ says: 'looked' }],
    }));
    const { runId } = (await origin.run(standIn.suite({ name: 'Long messages', scenarios }))).report;
    await origin.cli('export', runId, '--out', 'large.jsonl');
    expect(origin.read('large.jsonl').length).toBeGreaterThan(2 * 2 ** 20);

    const { client } = await greenroom.serve();
    expect(await greenroom.cli('open', origin.path('large.jsonl'))).toMatchObject({ code: 0 });
    const copy = await body(client.GET('/v1/runs/{runId}/export', { params: { path: { runId } }, parseAs: 'text' }));
    expect(copy === origin.read('large.jsonl')).toBe(true);
  });

  it("leaves the installation's own runs and suite as they are", async () => {
    const { client } = await greenroom.serve();
    const { report: own } = await greenroom.run<Schemas['Report']>(standIn.suite());
    await greenroom.cli('open', file());
    const { items } = await body(
      client.GET('/v1/suites/{suiteId}/runs', { params: { path: { suiteId: own.suiteId } } }),
    );
    expect(items.map(({ id }) => id)).toEqual([own.id]);

    await greenroom.cli('export', own.id, '--out', 'own.jsonl');
    expect((await greenroom.cli('open', 'own.jsonl')).code).toBe(0);
    expect((await greenroom.cli('rescore', own.id)).code).toBe(0);
    expect(await greenroom.cli('open', 'own.jsonl')).toMatchObject({
      code: 2,
      stderr: expect.stringContaining('never replaces'),
    });
  });
});
