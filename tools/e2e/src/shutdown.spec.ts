import { once } from 'node:events';
import { get, type IncomingMessage } from 'node:http';
import { describe, expect, it } from '@jest/globals';
import { eventually, useInstallation } from '@greenroom/testing';

describe('a gateway that is told to stop', () => {
  const greenroom = useInstallation('cluster');

  it('is no longer ready, and answers the request that it had taken', async () => {
    const { url, key } = await greenroom.serve();
    const [gateway, projection] = [greenroom.service('gateway'), greenroom.service('results-projection')];
    projection.child.signal('SIGSTOP');
    const taken = get(`${url}/v1/runs`, { headers: { authorization: `Bearer ${key}`, expect: '100-continue' } });
    const answered = once(taken, 'response') as Promise<[IncomingMessage]>;
    await once(taken, 'continue');

    const exited = gateway.kill('SIGTERM');
    await eventually(async () => expect((await fetch(`${url}/readyz`)).status).toBe(503));
    projection.child.signal('SIGCONT');
    expect((await answered)[0].statusCode).toBe(200);
    expect(await exited).toMatchObject({ code: 0 });
  });
});
