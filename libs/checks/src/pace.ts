import { milliseconds } from '@greenroom/duration';
import type { EndReason, Step } from '@greenroom/contracts';
import { byAbsence, seen, undecided, type Checks } from './check.ts';

/** The first turn in which the agent said nothing, unless it handed off or closed the conversation there. */
function blankTurnIn(transcript: Step[], endReason: EndReason): number | undefined {
  const answered = new Set(
    transcript
      .filter(({ role, text, buttons }) => role === 'handoff' || (role === 'agent' && (buttons ?? text.trim())))
      .map(({ turn }) => turn),
  );
  const asked = transcript.filter(({ role }) => role === 'customer').map(({ turn }) => turn);
  const lastNeedsNone = endReason === 'agent_ended' || endReason === 'interrupted';
  return (lastNeedsNone ? asked.slice(0, -1) : asked).find((turn) => !answered.has(turn));
}

export const paceChecks = {
  repliesWithin: {
    reads: 'timing',
    inWords: (limit) => `replies within ${limit}`,
    run(limit, { replyTimesMs, transcript, endReason }) {
      const [slowest] = [...replyTimesMs].sort(([, a], [, b]) => b - a);
      if (!slowest) return byAbsence(false, 'The agent never answered.');
      const [turn, ms] = slowest;
      const reason = `The slowest answer, in turn ${turn}, took ${ms} ms.`;
      if (ms <= milliseconds(limit)) {
        const blank = blankTurnIn(transcript, endReason);
        return blank
          ? undecided(`The agent's reply in turn ${blank} was empty, which is no answer.`)
          : byAbsence(true, reason);
      }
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
