import type { CallCount, Criterion } from '@greenroom/definitions';
import { fieldsInWords } from '@greenroom/json';
import { timesInWords } from './checks/tools.ts';

function countInWords({ min, max }: CallCount = {}): string {
  if (min != null && max != null) return min === max ? ` exactly ${timesInWords(min)}` : ` ${min} to ${max} times`;
  if (min != null) return ` at least ${timesInWords(min)}`;
  return max == null ? '' : ` at most ${timesInWords(max)}`;
}

function checksInWords(criterion: Criterion): string[] {
  const { called, mayCall, neverCalled, order, specialist, handoff, says, neverSays, matches } = criterion;
  const { repliesWithin, finishes } = criterion;
  const inputs = criterion.with ? ` with ${fieldsInWords(criterion.with)}` : '';
  const values = inputs + (criterion.returns ? ` returning ${fieldsInWords(criterion.returns)}` : '');
  const count = countInWords(criterion.times);
  return [
    called && `calls ${called}${count}${values}`,
    mayCall && `may call ${mayCall}${count}${values && `, only${values}`}`,
    neverCalled && `never calls ${neverCalled}${values}`,
    order?.length && `calls ${order.join(', then ')}`,
    specialist && `routes to ${specialist}`,
    handoff && (handoff === true ? 'hands off' : `hands off (${handoff})`),
    handoff === false && 'does not hand off',
    says && `says "${says}"`,
    neverSays && `never says "${neverSays}"`,
    matches && `says something that matches /${matches}/`,
    repliesWithin && `replies within ${repliesWithin}`,
    finishes && 'finishes before it runs out of turns',
  ].filter((words): words is string => Boolean(words));
}

/** A criterion in words: its own wording, or else what its checks ask. */
export function labelOf(criterion: Criterion): string {
  if (criterion.text) return criterion.text;
  const words = checksInWords(criterion).join(' and ');
  return words.charAt(0).toUpperCase() + words.slice(1);
}
