import { describe, expect, it } from '@jest/globals';
import { MODES, useInstallation, useStandIn } from '@greenroom/testing';

const standIn = useStandIn();

describe.each(MODES)('%s', (mode) => {
  const greenroom = useInstallation(mode);

  it('exports a run that verifies, before and after a retry and a rescore', async () => {
    standIn.answer('agent', () => 'Naïve \u2028 answer');
    const { runId } = (await greenroom.run(standIn.suite())).report;
    greenroom.write('key.pub', (await greenroom.cli('signing-key')).stdout);
    await greenroom.cli('export', runId, '--out', 'first.jsonl');
    expect(greenroom.read('first.jsonl')).toContain('Naïve \u2028 answer');
    const unconfirmed = await greenroom.cli('verify', 'first.jsonl');
    expect(unconfirmed).toMatchObject({ code: 0, stdout: expect.stringContaining('signer is unconfirmed') });

    await greenroom.cli('retry', runId, '0');
    await greenroom.cli('rescore', runId);
    await greenroom.cli('export', runId, '--out', 'second.jsonl');
    const second = await greenroom.cli('verify', 'second.jsonl', '--key', 'key.pub');
    expect(second).toMatchObject({ code: 0, stdout: expect.stringContaining('3 evaluations recomputed') });
    const earlierEvents = greenroom.read('first.jsonl').split('\n').slice(1, -2);
    expect(greenroom.read('second.jsonl').split('\n')).toEqual(expect.arrayContaining(earlierEvents));

    greenroom.write('edited.jsonl', greenroom.read('first.jsonl').replace('Naïve', 'Naive'));
    const edited = await greenroom.cli('verify', 'edited.jsonl');
    expect(edited).toMatchObject({ code: 1, stderr: expect.stringContaining('hash chain of attempt/') });
  });
});
