import type { Evaluation } from './history.ts';

const failuresIn = ({ result }: Evaluation) => result.unmet.filter(({ outcome }) => outcome === 'failed');

/**
 * What to record of a rescore. If its judge failed, that is the earlier evaluation again, with the fault and what was
 * spent. But a failure that the rescore did find counts, and so do steps that the earlier evaluation never saw.
 */
export function afterRescore(earlier: Evaluation | undefined, fresh: Evaluation): Evaluation {
  const rescoreFault = fresh.judge?.fault;
  if (!earlier || !rescoreFault || earlier.evaluated.version < fresh.evaluated.version) return fresh;
  const known = new Set(failuresIn(earlier).map(({ id }) => id));
  if (failuresIn(fresh).some(({ id }) => !known.has(id))) return fresh;
  const { usage, otherJudge } = fresh.result;
  return { ...earlier, result: { ...earlier.result, usage, otherJudge, rescoreFault }, requests: fresh.requests };
}
