import { cpSync, existsSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, it } from '@jest/globals';
import { FIXTURE_MASTER_KEY, KEPT_FIXTURES, ROOT, useInstallation, useStandIn } from '@greenroom/testing';

const standIn = useStandIn();
const OTHER_KEY = { GREENROOM_MASTER_KEY: 'not-the-key-of-this-folder' };
const refused = (reason: string) => ({
  code: 2,
  stderr: expect.stringMatching(new RegExp(`${reason}[^]*accept-master-key`)),
});

describe("a data folder's master key", () => {
  const greenroom = useInstallation('embedded');

  it('must be there and be its own, until a new one is accepted', async () => {
    const file = greenroom.write('s.json', standIn.suite({ agent: { apiKey: 'sk-0123456789' } }));
    await greenroom.cli('push', file);
    await greenroom.cli('pull', 'Shop', '--out', 'pulled.json');
    expect(await greenroom.start(['suites'], OTHER_KEY).exited).toMatchObject(refused('uses another master key'));

    rmSync(greenroom.path('.greenroom/master.key'));
    expect(await greenroom.cli('suites')).toMatchObject(refused('master key that is missing'));
    expect(existsSync(greenroom.path('.greenroom/master.key'))).toBe(false);

    expect(await greenroom.cli('accept-master-key')).toMatchObject({ code: 0 });
    expect((await greenroom.cli('run', 'pulled.json')).stderr).toContain('saved under another master key');
    expect(await greenroom.cli('run', file)).toMatchObject({ code: 0 });
  });

  it('is told by the secrets in the folder of an earlier release', async () => {
    cpSync(join(ROOT, KEPT_FIXTURES, '0.1.0/embedded'), greenroom.path('old'), { recursive: true });
    const open = (env = {}) => greenroom.start(['suites', '--data-dir', 'old'], env).exited;
    expect(await open()).toMatchObject(refused('master key that is missing'));
    expect(await open(OTHER_KEY)).toMatchObject(refused('uses another master key'));
    expect(await open({ GREENROOM_MASTER_KEY: FIXTURE_MASTER_KEY })).toMatchObject({ code: 0 });
  });
});
