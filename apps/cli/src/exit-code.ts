import { isUnevenlyJudged } from '@greenroom/history';
import type { Schemas } from '@greenroom/sdk';

export const EXIT = { passed: 0, failed: 1, badInput: 2, unresolved: 3 } as const;

type RunResult = Pick<Schemas['Run'], 'counts' | 'total' | 'status' | 'stop'> & { notices?: string[] };

/** `threshold` is the pass rate at which failures are tolerated. Unresolved conversations never are. */
export function exitCodeOf({ counts, total, status, stop, notices = [] }: RunResult, threshold = 1): number {
  if (counts.failed && counts.passed / total < threshold) return EXIT.failed;
  // A rescore that stopped early leaves some passes from the old criteria or judge, which prove nothing about the new.
  if (stop && isUnevenlyJudged({ notices })) return EXIT.unresolved;
  return counts.unresolved || !counts.passed || status !== 'finished' ? EXIT.unresolved : EXIT.passed;
}
