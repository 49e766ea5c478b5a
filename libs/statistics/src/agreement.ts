import type { Agreement, SecondOpinion } from '@greenroom/contracts';

const CELLS = {
  passed: { passed: 'truePasses', failed: 'falsePasses' },
  failed: { passed: 'falseFailures', failed: 'trueFailures' },
  unresolved: { passed: 'unresolved', failed: 'unresolved' },
} as const;

const NOTHING = { truePasses: 0, trueFailures: 0, falsePasses: 0, falseFailures: 0, unresolved: 0 };

/** Accuracy and Cohen's kappa of the judge against people, over these opinions and any counted before. */
export function agreementOf(opinions: Iterable<SecondOpinion>, before?: Agreement): Agreement {
  const cells = { ...NOTHING, ...before };
  for (const { judge, person } of opinions) cells[CELLS[judge][person]]++;

  const { truePasses, trueFailures, falsePasses, falseFailures } = cells;
  const compared = truePasses + trueFailures + falsePasses + falseFailures;
  if (!compared) return { ...cells, compared };
  const accuracy = (truePasses + trueFailures) / compared;
  const judgePasses = (truePasses + falsePasses) / compared;
  const personPasses = (truePasses + falseFailures) / compared;
  const byChance = judgePasses * personPasses + (1 - judgePasses) * (1 - personPasses);
  return { ...cells, compared, accuracy, kappa: byChance === 1 ? undefined : (accuracy - byChance) / (1 - byChance) };
}
