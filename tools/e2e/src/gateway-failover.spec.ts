import { describe, expect, it } from '@jest/globals';
import { greenroom as sdk, runEvents } from '@greenroom/sdk';
import { LOOPBACK_ALLOWED, TestTenant, useInstallation, useStandIn } from '@greenroom/testing';

describe('a cluster with two gateways', () => {
  const standIn = useStandIn();
  const greenroom = useInstallation('cluster', { env: LOOPBACK_ALLOWED, replicas: { gateway: 2 } });

  it("carries a reader on through the other when the reader's own is killed, with no gap or repeat", async () => {
    const tenant = await TestTenant.create(greenroom);
    const [first, second] = [greenroom.service('gateway', 0), greenroom.service('gateway', 1)];
    const killed = Promise.withResolvers<undefined>();
    standIn.answer('judge', ({ number }) => (number > 5 ? killed.promise : undefined));
    const runId = await tenant.start(await tenant.push(standIn.suite()), { repetitions: 30, concurrency: 4 });

    const resumedAt: number[] = [];
    const loadBalancer = (request: Request) => {
      if (first.child.isRunning) return fetch(request);
      resumedAt.push(Number(request.headers.get('last-event-id')));
      return fetch(new Request(request.url.replace(first.url, second.url), request));
    };
    const followed = [];
    for await (const event of runEvents(sdk({ url: first.url, key: tenant.key, fetch: loadBalancer }), runId)) {
      followed.push(event);
      if (event.type !== 'AttemptSettled' || !first.child.isRunning) continue;
      await first.kill();
      killed.resolve(undefined);
    }

    const whole = await Array.fromAsync(runEvents(sdk({ url: second.url, key: tenant.key }), runId));
    expect(followed).toEqual(whole);
    expect(whole.at(-1)).toMatchObject({
      type: 'RunFinished',
      version: whole.length,
      data: { counts: { passed: 30 } },
    });
    expect(resumedAt[0]).toBeGreaterThan(1);
    expect(resumedAt[0]).toBeLessThan(whole.length);
  });
});
