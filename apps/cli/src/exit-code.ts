import { unresolvedAllowed } from '@greenroom/contracts';
import type { Schemas } from '@greenroom/sdk';

export const EXIT = { passed: 0, failed: 1, badInput: 2, unresolved: 3 } as const;

type RunResult = Pick<
  Schemas['Run'],
  'counts' | 'total' | 'status' | 'stop' | 'verdict' | 'outcome' | 'reworkFailure' | 'unevenlyJudged'
>;

export interface Tolerance {
  /** The pass rate at which failures are tolerated. */
  threshold?: number;
  /** How many conversations may be unresolved: a count or a percentage. */
  allowUnresolved?: string;
}

export function exitCodeOf(run: RunResult, { threshold = 1, allowUnresolved }: Tolerance = {}): number {
  const { counts, total, status, stop, verdict, outcome } = run;
  if (verdict && outcome) return comparisonExitCode(outcome, run);
  if (counts.failed && counts.passed / total < threshold) return EXIT.failed;
  if (hasUnfinishedRework(run)) return EXIT.unresolved;
  // What a stopped run never played is not "a few unresolved conversations".
  const allowed = stop ? 0 : unresolvedAllowed(allowUnresolved, total);
  return counts.unresolved > allowed || !counts.passed || status !== 'finished' ? EXIT.unresolved : EXIT.passed;
}

export const comparisonExitCode = (outcome: Schemas['Comparison']['outcome'], run: RunResult): number =>
  outcome === 'passed' && hasUnfinishedRework(run) ? EXIT.unresolved : EXIT[outcome];

/**
 * The passes that a failed retry or rescore left standing prove nothing about what was asked. Earlier releases recorded
 * no such failure, only the stop.
 */
const hasUnfinishedRework = ({ reworkFailure, stop, unevenlyJudged }: RunResult): boolean =>
  Boolean(reworkFailure ?? (stop && unevenlyJudged));
