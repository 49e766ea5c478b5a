import type { Schemas } from '@greenroom/sdk';
import { EXIT } from '../../exit-code.ts';

/** A threshold forgives failures, but never a conversation that has no verdict. */
export function exitCodeOf(
  { counts, total, status }: Pick<Schemas['Run'], 'counts' | 'total' | 'status'>,
  threshold = 1,
): number {
  if (counts.failed && counts.passed / total < threshold) return EXIT.failed;
  return counts.unresolved || !counts.passed || status !== 'finished' ? EXIT.unresolved : EXIT.passed;
}
