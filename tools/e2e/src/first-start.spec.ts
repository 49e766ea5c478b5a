import { existsSync, readFileSync, readdirSync, statSync } from 'node:fs';
import { describe, expect, it } from '@jest/globals';
import { body, greenroom as sdk } from '@greenroom/sdk';
import { useInstallation } from '@greenroom/testing';

const whoIs = (url: string, key: string) => body(sdk({ url, key }).GET('/v1/me'));

describe('serve with no GREENROOM_ADMIN_KEY', () => {
  const greenroom = useInstallation('embedded', { env: { GREENROOM_ADMIN_KEY: undefined } });

  async function serve(folder: string, env = {}) {
    const child = greenroom.start(['serve', '--port', '0', '--data-dir', folder], env);
    const [, url = '', token = ''] = await child.printed(/Sign in: (\S+)\/#key=(\S+)/);
    return { child, url, token, key: /GREENROOM_ADMIN_KEY=(\S+)/.exec(child.stdout)?.[1] };
  }

  it("shows the operator's key at the first serve alone, and keeps only its hash", async () => {
    expect(await greenroom.cli('keys', 'list', '--data-dir', 'once')).toMatchObject({ code: 0 });
    const first = await serve('once');
    await first.child.kill('SIGTERM');
    const second = await serve('once');

    expect(second.key).toBeUndefined();
    expect(await whoIs(second.url, first.key!)).toMatchObject({ tenant: 'operator', role: 'operator' });
    for (const file of readdirSync(greenroom.path('once'))) {
      expect(readFileSync(greenroom.path(`once/${file}`), 'latin1')).not.toContain(first.key);
    }
  });

  it('makes a new key once a lost one is revoked, and ignores it when one is configured', async () => {
    const lost = await serve('lost');
    const { keyId } = await whoIs(lost.url, lost.key!);
    expect(await greenroom.cli('keys', 'revoke', keyId, '--data-dir', 'lost')).toMatchObject({ code: 0 });
    await lost.child.kill();

    const renewed = await serve('lost');
    await expect(whoIs(renewed.url, lost.key!)).rejects.toMatchObject({ status: 401 });
    expect(await whoIs(renewed.url, renewed.key!)).toMatchObject({ role: 'operator' });
    await renewed.child.kill();

    const configured = await serve('lost', { GREENROOM_ADMIN_KEY: 'chosen' });
    await expect(whoIs(configured.url, renewed.key!)).rejects.toMatchObject({ status: 401 });
  });

  it("signs in with a token that is not the operator's and cannot outlive itself", async () => {
    const { url, token } = await serve('link');
    const client = sdk({ url, key: token });
    expect(await whoIs(url, token)).toMatchObject({ role: 'admin', expiresAt: expect.any(String) });
    await expect(client.POST('/v1/tenants', { body: { name: 'x' } })).rejects.toMatchObject({ status: 403 });
    await expect(client.POST('/v1/keys', { body: { name: 'x', role: 'read' } })).rejects.toMatchObject({ status: 403 });
    await expect(client.POST('/v1/sign-in-links')).rejects.toMatchObject({ status: 403 });
  });

  it('lets other commands use its data folder, while it lives and after it is killed', async () => {
    const { child } = await serve('shared');
    expect(statSync(greenroom.path('shared/server.json')).mode & 0o777).toBe(0o600);
    expect(await greenroom.cli('keys', 'create', 'CI', '--data-dir', 'shared')).toMatchObject({ code: 0 });
    await child.kill();

    expect((await greenroom.cli('keys', 'list', '--data-dir', 'shared')).stdout).toContain('CI');
    expect(existsSync(greenroom.path('shared/server.json'))).toBe(false);
  });

  it('names a port that is in use, and saves the key for a start that works', async () => {
    const { port } = new URL((await serve('holder')).url);
    const refused = await greenroom.cli('serve', '--port', port, '--data-dir', 'late');
    expect(refused).toMatchObject({ code: 2, stdout: '', stderr: expect.stringContaining(`Port ${port} is in use`) });
    expect((await serve('late')).key).toBeDefined();
  });
});
