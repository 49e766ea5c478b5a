import { cpSync, readdirSync, readFileSync } from 'node:fs';
import { resolve } from 'node:path';
import { describe, expect, it } from '@jest/globals';
import { FIXTURE_MASTER_KEY, KEPT_FIXTURES, useInstallation, type RunReport } from '@greenroom/testing';

describe.each(readdirSync(KEPT_FIXTURES))('what version %s made', (version) => {
  const greenroom = useInstallation('embedded', { env: { GREENROOM_MASTER_KEY: FIXTURE_MASTER_KEY } });
  const kept = (name: string) => resolve(KEPT_FIXTURES, version, name);
  const report = JSON.parse(readFileSync(kept('report.json'), 'utf8')) as RunReport;
  const { runId, outcome, counts, conversations } = report;

  it('is an export that verifies and opens', async () => {
    const key = ['--key', kept('signer.pub')];
    expect(await greenroom.cli('verify', kept('run.jsonl'), ...key)).toMatchObject({ code: 0 });
    expect(await greenroom.cli('open', kept('run.jsonl'), ...key, '--data-dir', 'opened')).toMatchObject({ code: 0 });
    const shown = await greenroom.reported('show', runId, '--data-dir', 'opened');
    expect(shown.report).toMatchObject({ outcome, counts, conversations });
  });

  it('is a data folder that shows, rebuilds, replays and exports', async () => {
    cpSync(kept('data'), greenroom.path('.greenroom'), { recursive: true });
    expect((await greenroom.reported('show', runId)).report).toMatchObject({ ...report });
    expect(await greenroom.cli('rebuild')).toMatchObject({ code: 0 });
    expect((await greenroom.reported('show', runId)).report).toMatchObject({ ...report });
    expect(await greenroom.cli('replay', runId)).toMatchObject({ code: 0, stderr: '' });
    await greenroom.cli('export', runId, '--out', 'again.jsonl');
    expect(await greenroom.cli('verify', 'again.jsonl', '--key', kept('signer.pub'))).toMatchObject({ code: 0 });
  });
});
