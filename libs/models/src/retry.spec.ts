import { expect, it } from '@jest/globals';
import { decideRetry } from './retry.ts';
import { retryAfterOf, CallError } from './call-error.ts';

const tries = { failed: 1, rateLimited: 1, starvedMs: 0 };

it('waits at least as long as the server asks', () => {
  expect(decideRetry(new CallError('rate_limited', '', 2000), tries, 1)).toEqual({ waitMs: 2000 });
  expect(decideRetry(new CallError('transient', '', 2000), tries, 1)).toEqual({ waitMs: 2000 });
});

it('bears any number of refusals while others are answered, and stops the run when none is', () => {
  const limited = new CallError('rate_limited', '');
  expect(decideRetry(limited, { ...tries, rateLimited: 500 }, 0)).toEqual({ waitMs: 2000 });
  expect(decideRetry(limited, { ...tries, starvedMs: 91_000 }, 0)).toEqual({ kind: 'outage', stopsRun: true });
});

it.each([
  [{ 'retry-after': '2' }, 2000],
  [{ 'retry-after': '2', 'retry-after-ms': '1500' }, 1500],
  [{ 'retry-after': 'Thu, 01 Jan 1970 00:00:07 GMT' }, 6000],
  [{ 'retry-after': 'soon' }, undefined],
  [{ 'retry-after': '-1' }, undefined],
  [{}, undefined],
])('reads %j as a wait of %s ms', (headers, wait) => {
  expect(retryAfterOf(headers, '', 1000)).toBe(wait);
});
