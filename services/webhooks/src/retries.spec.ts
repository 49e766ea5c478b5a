import { describe, expect, it } from '@jest/globals';
import type { WebhookDelivery } from '@greenroom/contracts';
import { afterTry } from './retries.ts';

const NEW: WebhookDelivery = { id: 'm', topic: 'run.finished', runId: 'r', version: 9, status: 'pending', tries: [] };

describe('a delivery', () => {
  it.each([
    [200, 'delivered'],
    [204, 'delivered'],
    [302, 'pending'],
    [404, 'pending'],
    [410, 'failed'],
    [503, 'pending'],
    [undefined, 'pending'],
  ])('answered %s is %s', (status, expected) => {
    const after = afterTry(NEW, { at: '', status }, 0, 0);
    expect([after.status, Boolean(after.nextTryAt)]).toEqual([expected, expected === 'pending']);
  });

  it('is given up at the tenth try, 75 hours after the first', () => {
    let [delivery, now] = [NEW, 0];
    while (delivery.status === 'pending') {
      now = delivery.nextTryAt ? Date.parse(delivery.nextTryAt) : now;
      delivery = afterTry(delivery, { at: '', status: 500 }, now, 0);
    }
    expect([delivery.status, delivery.tries.length, Math.floor(now / 3_600_000)]).toEqual(['failed', 10, 75]);
  });
});
