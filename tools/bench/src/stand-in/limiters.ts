/** Says whether a request at this time, in milliseconds, is let through. */
export type Limiter = (now: number) => boolean;

const SECOND = 1000;

/** The usual ways to count a limit. Over T seconds, none lets more than `perSecond × (T + 1)` requests through. */
export const LIMITERS = {
  'fixed window'(perSecond) {
    let [window, used] = [0, 0];
    return (now) => {
      const present = Math.floor(now / SECOND);
      if (present !== window) [window, used] = [present, 0];
      return ++used <= perSecond;
    };
  },
  'sliding window'(perSecond) {
    const accepted: number[] = [];
    return (now) => {
      if (accepted.length === perSecond && accepted[0]! <= now - SECOND) accepted.shift();
      return accepted.length < perSecond && accepted.push(now) > 0;
    };
  },
  'token bucket'(perSecond) {
    let [tokens, filledAt] = [perSecond, 0];
    return (now) => {
      tokens = Math.min(perSecond, tokens + ((now - filledAt) * perSecond) / SECOND);
      filledAt = now;
      return tokens >= 1 && --tokens >= 0;
    };
  },
} satisfies Record<string, (perSecond: number) => Limiter>;
