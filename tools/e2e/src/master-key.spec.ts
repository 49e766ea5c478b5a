import { cpSync, existsSync, mkdirSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, it } from '@jest/globals';
import { FIXTURE_MASTER_KEY, KEPT_FIXTURES, MODES, ROOT, useInstallation, useStandIn } from '@greenroom/testing';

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
    await greenroom.cli('rotate-key', 'signing');
    expect(await greenroom.start(['suites'], OTHER_KEY).exited).toMatchObject(refused('uses another master key'));

    rmSync(greenroom.path('.greenroom/master.key'));
    expect(await greenroom.cli('suites')).toMatchObject(refused('master key that is missing'));
    expect(existsSync(greenroom.path('.greenroom/master.key'))).toBe(false);

    expect(await greenroom.cli('accept-master-key')).toMatchObject({ code: 0 });
    expect((await greenroom.cli('run', 'pulled.json')).stderr).toContain('saved under another master key');
    expect(await greenroom.cli('run', file)).toMatchObject({ code: 0 });
    expect(await greenroom.cli('audit')).toMatchObject({ code: 0 });
  });

  it('keeps the folder shut while a rotation is cut short, until that is run again', async () => {
    const cli = (...args: string[]) => greenroom.cli(...args, '--data-dir', 'cut');
    await cli('push', greenroom.write('s.json', standIn.suite({ agent: { apiKey: 'sk-0123456789' } })));
    await cli('pull', 'Shop', '--out', 'cut.json');
    // The last step but one writes this file, and cannot while a folder has its name.
    mkdirSync(greenroom.path('cut/master.key.next'));
    const rotate = () =>
      greenroom.start(['rotate-key', 'master', '--data-dir', 'cut'], {
        GREENROOM_NEW_MASTER_KEY: 'a-new-key-for-this-folder',
      }).exited;
    expect((await rotate()).code).not.toBe(0);
    expect(await cli('suites')).toMatchObject({ code: 2, stderr: expect.stringContaining('cut short') });

    rmSync(greenroom.path('cut/master.key.next'), { recursive: true });
    expect(await rotate()).toMatchObject({ code: 0 });
    expect(await cli('run', 'cut.json')).toMatchObject({ code: 0 });
    expect(await cli('audit')).toMatchObject({ code: 0 });
  });

  it('is told by the secrets in the folder of an earlier release', async () => {
    cpSync(join(ROOT, KEPT_FIXTURES, '0.1.0/embedded'), greenroom.path('old'), { recursive: true });
    const open = (env = {}) => greenroom.start(['suites', '--data-dir', 'old'], env).exited;
    expect(await open()).toMatchObject(refused('master key that is missing'));
    expect(await open(OTHER_KEY)).toMatchObject(refused('uses another master key'));
    expect(await open({ GREENROOM_MASTER_KEY: FIXTURE_MASTER_KEY })).toMatchObject({ code: 0 });
  });
});

describe.each(MODES)('rotating keys, %s', (mode) => {
  const OLD = 'the-old-master-key-of-this-test';
  const NEW = 'the-new-master-key-of-this-test';
  const greenroom = useInstallation(mode, { env: mode === 'cluster' ? { GREENROOM_MASTER_KEY: OLD } : {} });

  async function rotateMaster() {
    if (mode === 'embedded') return expect(await greenroom.cli('rotate-key', 'master')).toMatchObject({ code: 0 });
    const services = greenroom.cluster.processes.map(({ process }) => process);
    await Promise.all(services.map((service) => service.kill()));
    const { mongodbUrl: GREENROOM_MONGODB_URL, natsUrl: GREENROOM_NATS_URL } = greenroom.cluster.servers;
    const store = { GREENROOM_URL: '', GREENROOM_MONGODB_URL, GREENROOM_NATS_URL };
    const rotation = greenroom.start(['rotate-key', 'master'], { ...store, GREENROOM_NEW_MASTER_KEY: NEW });
    expect(await rotation.exited).toMatchObject({ code: 0 });
    expect(await greenroom.start(['suites'], store).exited).toMatchObject(refused('uses another master key'));
    // From here on, each command runs the services itself, on the cluster's stores.
    return { ...store, GREENROOM_MASTER_KEY: NEW };
  }

  it('keeps secrets, earlier exports, tombstones and checkpoints good', async () => {
    const suite = standIn.suite({ agent: { apiKey: 'sk-0123456789' } });
    const [first, second] = [(await greenroom.run(suite)).report, (await greenroom.run(suite)).report];
    await greenroom.cli('export', first.runId, '--out', 'old.jsonl');
    await greenroom.cli('erase', 'run', first.runId);
    await greenroom.cli('audit', '--out', 'checkpoint.json');
    await greenroom.cli('rotate-key', 'signing');
    await greenroom.cli('pull', 'Shop', '--out', 'pulled.json');

    const env = (await rotateMaster()) ?? {};
    const cli = (...args: string[]) => greenroom.start(args, env).exited;
    expect(await cli('run', 'pulled.json')).toMatchObject({ code: 0 });
    expect(standIn.requests.agent.at(-1)!.headers.authorization).toBe('Bearer sk-0123456789');
    await cli('export', second.runId, '--out', 'new.jsonl');
    expect(await cli('erase', 'run', second.runId)).toMatchObject({ code: 0 });
    expect(await cli('audit', '--checkpoint', 'checkpoint.json')).toMatchObject({ code: 0 });

    const { stdout } = await cli('signing-key', '--all');
    const keys = stdout.trim().split('\n');
    expect(new Set(keys).size).toBe(3);
    expect(await cli('verify', 'old.jsonl', '--key', greenroom.write('keys.pub', stdout))).toMatchObject({ code: 0 });
    expect(await cli('verify', 'old.jsonl', '--key', keys[0]!)).toMatchObject({ code: 1 });
    expect(await cli('verify', 'new.jsonl', '--key', keys[0]!)).toMatchObject({ code: 0 });
  });
});
