import type { Conversation, Outcome } from '@greenroom/contracts';

interface FirstVerdict {
  index: number;
  outcome?: Outcome;
  isRetried: boolean;
  isRevised: boolean;
}

/** The attempt that a comparison counts. Were it the latest, retrying one side's failures would erase any regression. */
export const firstDecided = <Attempt>(attempts: Attempt[], outcomeOf: (attempt: Attempt) => Outcome | undefined) =>
  attempts.find((attempt) => (outcomeOf(attempt) ?? 'unresolved') !== 'unresolved');

export function firstVerdictOf({ index, attempts, firstOutcome }: Conversation): FirstVerdict {
  const counted = firstDecided(attempts, ({ result }) => result?.outcome);
  const outcome = counted?.result?.outcome;
  const isRetried = counted !== undefined && counted !== attempts.at(-1);
  const isRevised = outcome !== undefined && firstOutcome !== 'unresolved' && firstOutcome !== outcome;
  return { index, outcome, isRetried, isRevised };
}
