import { unresolvedAllowed } from '@greenroom/contracts';
import { isUnevenlyJudged } from '@greenroom/history';
import type { Schemas } from '@greenroom/sdk';

export const EXIT = { passed: 0, failed: 1, badInput: 2, unresolved: 3 } as const;

type RunResult = Pick<Schemas['Run'], 'counts' | 'total' | 'status' | 'stop' | 'verdict' | 'outcome'> & {
  notices?: string[];
};

export interface Tolerance {
  /** The pass rate at which failures are tolerated. */
  threshold?: number;
  /** How many conversations may be unresolved: a count or a percentage. */
  allowUnresolved?: string;
}

export function exitCodeOf(run: RunResult, { threshold = 1, allowUnresolved }: Tolerance = {}): number {
  const { counts, total, status, stop, verdict, outcome, notices = [] } = run;
  if (verdict && outcome) return EXIT[outcome];
  if (counts.failed && counts.passed / total < threshold) return EXIT.failed;
  // A rescore that stopped early leaves some passes from the old criteria or judge, which prove nothing about the new.
  if (stop && isUnevenlyJudged({ notices })) return EXIT.unresolved;
  // What a stopped run never played is not "a few unresolved conversations".
  const allowed = stop ? 0 : unresolvedAllowed(allowUnresolved, total);
  return counts.unresolved > allowed || !counts.passed || status !== 'finished' ? EXIT.unresolved : EXIT.passed;
}
