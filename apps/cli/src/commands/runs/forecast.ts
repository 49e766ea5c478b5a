import type { Schemas } from '@greenroom/sdk';
import { counted, spendOf } from '@greenroom/wording';
import { dim, oneLine } from './terminal.ts';

/** Says what is about to be spent, and whether to go on. When nothing else is asked for, it is the output. */
export function forecast(suiteName: string, estimate: Schemas['Estimate'], flags: { estimate?: boolean }): boolean {
  const size = `${counted(estimate.conversations, 'conversation')} from ${counted(estimate.scenarios, 'scenario')}`;
  const text = `${oneLine(suiteName)}: ${size}\n${dim(`Rough estimate. ${spendOf(estimate)}`)}`;
  console[flags.estimate ? 'log' : 'error'](text);
  return !flags.estimate;
}
