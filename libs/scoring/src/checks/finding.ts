import type { Evidence, Step, Visibility } from '@greenroom/contracts';
import { wordsOf } from '../step-words.ts';

/** What one check found in the steps that were recorded. */
export interface Finding {
  holds: boolean;
  /** True when a recorded step settles it, so that no unseen or later step could change it. */
  certain: boolean;
  /** What Greenroom must be able to see, for a finding that rests on an absence. */
  needs?: keyof Visibility;
  /** The check could not be carried out. */
  isUndecided?: boolean;
  reason: string;
  evidence: Evidence[];
}

const QUOTE_LENGTH = 300;

const shortened = (text: string): string =>
  text.length > QUOTE_LENGTH ? `${text.slice(0, QUOTE_LENGTH).toWellFormed()}…` : text;

/** Quotes a step, from a little before the place of interest. */
export function cite(step: Step, at = 0): Evidence {
  const from = at < QUOTE_LENGTH / 2 ? 0 : at - QUOTE_LENGTH / 3;
  return { quote: (from ? '…' : '') + shortened(wordsOf(step).slice(from).toWellFormed()), step: step.step };
}

/** A recorded step shows that the check holds, or that it does not. */
export const seen = (holds: boolean, reason: string, evidence: Evidence[]): Finding => ({
  holds,
  certain: true,
  reason,
  evidence,
});

/** The check holds, or does not, only because some step is absent. */
export const byAbsence = (
  holds: boolean,
  reason: string,
  needs?: keyof Visibility,
  evidence: Evidence[] = [],
): Finding => ({ holds, certain: false, needs, reason, evidence });

export const undecided = (reason: string): Finding => ({ ...byAbsence(false, reason), isUndecided: true });
