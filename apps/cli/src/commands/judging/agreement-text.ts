import type { Schemas } from '@greenroom/sdk';
import { counted } from '../runs/wording.ts';

export function agreementText(agreement: Schemas['Agreement']): string {
  const { compared, unresolved, accuracy, kappa, falsePasses, falseFailures } = agreement;
  const undecided = `The judge left ${unresolved} unresolved.`;
  if (accuracy === undefined) return unresolved ? `nothing to compare. ${undecided}` : 'nothing to compare.';
  const figures = [
    `accuracy ${(100 * accuracy).toFixed(1)}% of ${counted(compared, 'verdict')}`,
    `kappa ${kappa?.toFixed(2) ?? 'undefined'}`,
    `false passes ${falsePasses}`,
    `false failures ${falseFailures}`,
  ];
  return `${figures.join(', ')}. ${undecided}`;
}
