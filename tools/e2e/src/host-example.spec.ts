import { cpSync, mkdirSync, readFileSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { afterAll, beforeAll, describe, expect, it } from '@jest/globals';
import { body, greenroom as sdk } from '@greenroom/sdk';
import { Child, LOOPBACK_ALLOWED, MODES, removeFolder, ROOT, tempFolder, useInstallation } from '@greenroom/testing';

const project = tempFolder();

// The example runs outside the repository, with nothing but the built SDK, what that declares, and the verifier.
beforeAll(async () => {
  const build = await new Child('npm', ['run', 'build', '-w', 'libs/sdk'], { cwd: ROOT }).exited;
  expect(build).toMatchObject({ code: 0 });
  mkdirSync(join(project, 'node_modules'));
  cpSync(join(ROOT, 'libs/sdk/dist'), join(project, 'node_modules/@greenroom/sdk'), { recursive: true });
  const manifest = JSON.parse(readFileSync(join(ROOT, 'libs/sdk/package.json'), 'utf8')) as { dependencies: object };
  for (const name of [...Object.keys(manifest.dependencies), 'standardwebhooks']) {
    symlinkSync(join(ROOT, 'node_modules', name), join(project, 'node_modules', name));
  }
  cpSync(join(ROOT, 'examples/host/host.js'), join(project, 'host.mjs'));
});
afterAll(() => removeFolder(project));

describe.each(MODES)('the host example, %s', (mode) => {
  const greenroom = useInstallation(mode, { env: LOOPBACK_ALLOWED });

  it('makes a tenant, follows its run, verifies a webhook and embeds the suite', async () => {
    const { url, key } = await greenroom.serve();
    const env = { GREENROOM_URL: url, GREENROOM_ADMIN_KEY: key };
    const host = new Child(process.execPath, ['host.mjs'], { cwd: project, env });
    const [, origin = ''] = await host.printed(/Open (\S+)/);
    expect(host.stdout).toMatch(/Event 1: RunStarted\n[^]*AttemptSettled\n[^]*RunFinished\n/);
    expect((await host.printed(/Webhook (.*)\n/))[1]).toBe('run.finished: passed at commit abc123');
    expect((await fetch(`${origin}/webhook`, { method: 'POST', body: '{}' })).status).toBe(400);

    const [, token = ''] = /<iframe .*src="[^"]+#key=([^"]+)"/.exec(await (await fetch(origin)).text()) ?? [];
    expect(await body(sdk({ url, key: token }).GET('/v1/me'))).toMatchObject({
      actor: 'user:user-42',
      role: 'read',
      scope: { suiteId: expect.any(String) },
      theme: { accent: '#c2255c' },
    });
    await host.kill();
  });
});
