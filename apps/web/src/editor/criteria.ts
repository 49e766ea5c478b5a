import { checksInWords, labelOf, type Criterion as Defined } from '@greenroom/checks';
import type { Criterion } from '../api/suites.ts';

// The SDK types a JSON value as `unknown`. Otherwise its criterion is the server's.
export const criterionInWords = (criterion: Criterion): string => labelOf(criterion as Defined);

export const checksLabel = (criterion: Criterion): string => checksInWords(criterion as Defined);

/** New wording may no longer mean what the checks test, so the server wants them confirmed. */
export const isReworded = (before: Criterion | undefined, after: Criterion): boolean =>
  before !== undefined && before.text !== after.text && Boolean(checksLabel(before) && checksLabel(after));
