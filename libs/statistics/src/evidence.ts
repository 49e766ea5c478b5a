// The tests behind a comparison. Each asks whether one version, the favourite, does better than the other.
//
// Two of them give an e-value: the winnings on a stake of 1 in a series of bets that are fair, or worse, unless the
// favourite really is better. The chance that such winnings ever reach 1/α is at most α (Ville's inequality), whichever
// cases are replayed and whenever play stops. That is what allows a comparison to replay what fell and to stop early.
import { mean } from './tally.ts';

/** One conversation with each version: whether each passed. */
export type Pair = readonly [favourite: boolean, other: boolean];

/** The pass rates of the favourite that `caseEvidence` bets on. The other version is expected to fail as often. */
const CONTRASTS = [0.95, 0.8];
/** The shares of the favourite's passes that `suiteEvidence` bets on the other version losing. */
const LOSSES = [0.07, 0.15, 0.3];
/** Before a case has been played, it is taken to have passed 1.5 of 2 conversations. */
const PRIOR = { passed: 1.5, played: 2 };

/** An e-value for one case: the likelihood of a sharp contrast between the versions, over that of two fair coins. */
export function caseEvidence(pairs: readonly Pair[]): number {
  const right = pairs.reduce((count, [favourite, other]) => count + Number(favourite) + Number(!other), 0);
  const wrong = 2 * pairs.length - right;
  return mean(CONTRASTS.map((rate) => Math.exp(right * Math.log(2 * rate) + wrong * Math.log(2 * (1 - rate)))));
}

/**
 * E-values for a loss spread over many cases, from the slightest loss to the largest. Their mean is an e-value too.
 * Only pairs in which one version alone passed count: between equal versions, each is as likely to be the one.
 * The stake is higher on a case that has passed steadily so far, where a failure is less likely to be noise.
 */
export const suiteEvidence = (cases: readonly (readonly Pair[])[]): number[] =>
  LOSSES.map((loss) => {
    let log = 0;
    for (const pairs of cases) {
      let { passed, played } = PRIOR;
      for (const [favourite, other] of pairs) {
        if (favourite !== other) {
          const stake = loss / (2 - loss - 2 * (passed / played) * (1 - loss));
          log += Math.log1p(favourite ? stake : -stake);
        }
        passed += Number(favourite) + Number(other);
        played += 2;
      }
    }
    return Math.exp(log);
  });

/** The exact one-sided sign test's p-value. Unlike an e-value, it holds only for pairs that were chosen beforehand. */
export function signTest(pairs: readonly Pair[]): number {
  const split = pairs.filter(([favourite, other]) => favourite !== other);
  const lost = split.filter(([favourite]) => !favourite).length;
  // The terms are kept as logarithms, since 2^-n underflows for a large suite.
  let [logTerm, chance] = [-split.length * Math.LN2, 0];
  for (let count = 0; count <= lost; count++) {
    chance += Math.exp(logTerm);
    logTerm += Math.log((split.length - count) / (count + 1));
  }
  return Math.min(1, chance);
}
