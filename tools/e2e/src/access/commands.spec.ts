import { describe, expect, it } from '@jest/globals';
import { freePort, useInstallation, useStandIn } from '@greenroom/testing';

describe("the operator's commands", () => {
  const standIn = useStandIn();
  const greenroom = useInstallation('embedded');

  it('count local runs as usage', async () => {
    await greenroom.run(standIn.suite(), '--repeat', '2');
    expect((await greenroom.cli('usage')).stdout).toMatch(/runs: 1, attempts: 2\n[^]*judge +calls: 2/);
  });

  it('make, list and limit a tenant', async () => {
    const [, id = ''] =
      /Tenant (\w+)\nGREENROOM_API_KEY=gr_/.exec((await greenroom.cli('tenants', 'create', 'Acme')).stdout) ?? [];
    expect((await greenroom.cli('tenants', 'list')).stdout).toBe(`${id}  Acme\n`);
    expect((await greenroom.cli('tenants', 'limit', id, '--concurrency', '4')).stdout).toContain('concurrency: 4');
  });

  it('find, rename and suspend a tenant, and manage its keys', async () => {
    const said = async (...words: string[]) => (await greenroom.cli(...words)).stdout;
    const [, id = ''] = /Tenant (\w+)/.exec(await said('tenants', 'create', 'Bolt', '--external-id', 'org/7')) ?? [];
    expect(await said('tenants', 'create', 'Bolt', '--external-id', 'org/7')).toBe(`Tenant ${id} exists already.\n`);
    await said('tenants', 'rename', id, 'Bolts');
    expect(await said('tenants', 'suspend', id)).toBe(`${id}  Bolts  (org/7)  suspended\n`);
    const [keyId = ''] = (await said('keys', 'list', '--tenant', id)).split(' ');
    await said('keys', 'revoke', keyId, '--tenant', id);
    expect(await said('keys', 'list', '--tenant', id)).toBe('');
  });

  it('name a bad setting, and a server that is not there', async () => {
    const badSetting = await greenroom.start(['serve'], { GREENROOM_TENANT_STREAMS: 'lots' }).exited;
    expect(badSetting).toMatchObject({
      code: 2,
      stderr: expect.stringContaining('GREENROOM_TENANT_STREAMS: Give a whole'),
    });

    const url = `http://127.0.0.1:${await freePort()}`;
    const absent = await greenroom.start(['usage'], { GREENROOM_URL: url, GREENROOM_API_KEY: 'key' }).exited;
    expect(absent).toMatchObject({ code: 3, stderr: `Greenroom cannot be reached at ${url} (ECONNREFUSED).\n` });
  });
});
