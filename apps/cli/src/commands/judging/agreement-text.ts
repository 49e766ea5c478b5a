import type { Schemas } from '@greenroom/sdk';
import { counted, kappaInWords, percent } from '@greenroom/wording';

export function agreementText(agreement: Schemas['Agreement']): string {
  const { compared, unresolved, accuracy, kappa, falsePasses, falseFailures } = agreement;
  const undecided = `The judge left ${unresolved} unresolved.`;
  if (accuracy === undefined) return unresolved ? `nothing to compare. ${undecided}` : 'nothing to compare.';
  const figures = [
    `accuracy ${percent(accuracy)} of ${counted(compared, 'verdict')}`,
    `kappa ${kappaInWords(kappa)}`,
    `false passes ${falsePasses}`,
    `false failures ${falseFailures}`,
  ];
  return `${figures.join(', ')}. ${undecided}`;
}
