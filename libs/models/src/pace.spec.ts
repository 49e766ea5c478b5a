import { describe, expect, it } from '@jest/globals';
import { Pace } from './pace.ts';

type Provider = (now: number) => boolean;

const slidingWindow = (limitAt: (now: number) => number): Provider => {
  let recent: number[] = [];
  return (now) => {
    recent = recent.filter((at) => at > now - 1000);
    return recent.length < limitAt(now) && recent.push(now) > 0;
  };
};

function fixedWindow(limit: number): Provider {
  const counts = new Map<number, number>();
  return (now) => {
    const second = Math.floor((now + 370) / 1000);
    counts.set(second, (counts.get(second) ?? 0) + 1);
    return counts.get(second)! <= limit;
  };
}

function tokenBucket(limit: number): Provider {
  let [tokens, filledAt] = [limit, 0];
  return (now) => {
    [tokens, filledAt] = [Math.min(limit, tokens + ((now - filledAt) * limit) / 1000), now];
    return tokens >= 1 && tokens-- > 0;
  };
}

/** A minute in simulated time, in which a call takes 20 ms and a refusal idles its caller for a second. */
function minuteWith(accepts: Provider, callers: number) {
  const pace = new Pace();
  const readyAt = Array.from({ length: callers }, () => 0);
  const result = { accepted: 0, refused: 0, pace };
  for (let now = 0; now < 60_000; now = Math.max(now + 1000 / pace.rate, Math.min(...readyAt))) {
    const caller = readyAt.indexOf(Math.min(...readyAt));
    pace.sent(now);
    const isAccepted = accepts(now);
    if (!isAccepted) pace.refused();
    result[isAccepted ? 'accepted' : 'refused']++;
    readyAt[caller] = now + (isAccepted ? 20 : 1000);
  }
  return result;
}

describe.each([
  ['a sliding window', (limit: number) => slidingWindow(() => limit)],
  ['a fixed window', fixedWindow],
  ['a token bucket', tokenBucket],
])('against %s', (_, provider) => {
  it.each([
    [10, 8],
    [100, 8],
    [50, 200],
  ])('uses 90%% of %i requests a second with %i callers, and is seldom refused', (limit, callers) => {
    const { accepted, refused } = minuteWith(provider(limit), callers);
    expect(accepted).toBeGreaterThan(0.9 * limit * 60);
    expect(refused - callers).toBeLessThan(0.15 * accepted);
  });
});

it('forgets a limit that is lifted, and follows one that falls', () => {
  const changing = (from: number, to: number) => slidingWindow((now) => (now < 10_000 ? from : to));
  expect(minuteWith(changing(20, Infinity), 8).pace.rate).toBe(Infinity);
  expect(minuteWith(changing(200, 20), 200).pace.rate).toBeLessThan(25);
});

it('does not crawl when a provider sheds a share of requests at any rate', () => {
  let calls = 0;
  expect(minuteWith(() => ++calls % 4 > 0, 50).pace.rate).toBeGreaterThan(50);
});
