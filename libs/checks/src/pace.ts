import { milliseconds } from '@greenroom/duration';
import { byAbsence, seen, type Checks } from './check.ts';

export const paceChecks = {
  repliesWithin: {
    reads: 'timing',
    inWords: (limit) => `replies within ${limit}`,
    run(limit, { replyTimesMs, transcript }) {
      const [slowest] = [...replyTimesMs].sort(([, a], [, b]) => b - a);
      if (!slowest) return byAbsence(false, 'The agent never answered.');
      const [turn, ms] = slowest;
      const reason = `The slowest answer, in turn ${turn}, took ${ms} ms.`;
      if (ms <= milliseconds(limit)) return byAbsence(true, reason);
      const reply = transcript.findLast((step) => step.turn === turn && step.role !== 'customer');
      return seen(false, reason, reply ? [reply] : []);
    },
  },

  finishes: {
    reads: 'speech',
    inWords: () => 'finishes before it runs out of turns',
    run: (_, { endReason }) =>
      endReason === 'max_turns'
        ? seen(false, 'The conversation ran out of turns.', [])
        : byAbsence(true, 'The conversation ended before it ran out of turns.'),
  },
} satisfies Partial<Checks>;
