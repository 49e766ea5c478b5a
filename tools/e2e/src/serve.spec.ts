import { describe, expect, it } from '@jest/globals';
import { MODES, useInstallation } from '@greenroom/testing';

describe.each(MODES)('serve, %s', (mode) => {
  const greenroom = useInstallation(mode);

  it('is healthy, and again at the same address after it was killed', async () => {
    const { url } = await greenroom.serve();
    expect((await fetch(`${url}/healthz`)).status).toBe(200);
    await greenroom.service('gateway').restart();
    expect((await fetch(`${url}/healthz`)).status).toBe(200);
  });

  it('ends cleanly on SIGTERM', async () => {
    await greenroom.serve();
    expect(await greenroom.service('simulator').kill('SIGTERM')).toMatchObject({ code: 0, stderr: '' });
  });
});
