import { isUnevenlyJudged } from '@greenroom/history';
import type { Schemas } from '@greenroom/sdk';
import { EXIT } from '../../exit-code.ts';

type Ended = Pick<Schemas['Run'], 'counts' | 'total' | 'status' | 'stop'> & { notices?: string[] };

/** A threshold forgives failures, but never a conversation that has no verdict. */
export function exitCodeOf({ counts, total, status, stop, notices = [] }: Ended, threshold = 1): number {
  if (counts.failed && counts.passed / total < threshold) return EXIT.failed;
  // A rescore that was stopped leaves old passes standing where new verdicts were asked for.
  if (stop && isUnevenlyJudged({ notices })) return EXIT.unresolved;
  return counts.unresolved || !counts.passed || status !== 'finished' ? EXIT.unresolved : EXIT.passed;
}
