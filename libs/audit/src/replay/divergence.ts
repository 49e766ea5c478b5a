import { isDeepStrictEqual } from 'node:util';
import type { AttemptReport, Divergence, Step } from '@greenroom/contracts';

/** What was said or done, without the ids and timings that differ every time. */
const substanceOf = ({ role, text, source, call, approvalOf, changes }: Step) => [
  [role, text, source, approvalOf],
  [call?.input, call?.rawInput, call?.output, call?.error, changes],
];

export function divergence(attempt: AttemptReport, other: AttemptReport): Divergence {
  const [longer, shorter] = [attempt.transcript, other.transcript].sort((a, b) => b.length - a.length) as [
    Step[],
    Step[],
  ];
  const sharedSteps = longer.findIndex(
    (step, place) => !shorter[place] || !isDeepStrictEqual(substanceOf(step), substanceOf(shorter[place])),
  );
  const turns = [longer, shorter].flatMap((steps) => steps[sharedSteps]?.turn ?? []);
  const outcomes = new Map(other.criteria.map(({ id, outcome }) => [id, outcome]));
  return {
    attempt,
    other,
    parting: turns.length ? { turn: Math.min(...turns), sharedSteps } : undefined,
    changedCriteria: attempt.criteria
      .filter(({ id, outcome }) => (outcomes.get(id) ?? outcome) !== outcome)
      .map(({ id }) => id),
  };
}
