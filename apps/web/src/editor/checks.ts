import type { Criterion } from '../api/suites.ts';

export const HANDOFFS = { takeover: 'A takeover', approval: 'An approval', information: 'Information' };

/** Every check, in the order that the editor shows them, with the value that a new one starts from. */
export const CHECKS = {
  specialist: { label: 'Routes to', blank: '' },
  called: { label: 'Calls', blank: '' },
  mayCall: { label: 'May call', blank: '' },
  neverCalled: { label: 'Never calls', blank: '' },
  order: { label: 'Calls in order', blank: ['', ''] },
  handoff: { label: 'Handoff', blank: true },
  says: { label: 'Says', blank: '' },
  neverSays: { label: 'Never says', blank: '' },
  matches: { label: 'Matches the pattern', blank: '' },
  repliesWithin: { label: 'Replies within', blank: '10s' },
  finishes: { label: 'Finishes before the last turn', blank: true },
} satisfies { [Name in keyof Criterion]: { label: string; blank: Criterion[Name] } };

export type Check = keyof typeof CHECKS;

export const ALL_CHECKS = Object.keys(CHECKS) as Check[];

export const checksIn = (criterion: Criterion): Check[] => ALL_CHECKS.filter((check) => criterion[check] !== undefined);

/** The check that a criterion's inputs, response values and call count are about. */
export const toolCheckOf = (criterion: Criterion) =>
  (['called', 'mayCall', 'neverCalled'] as const).find((check) => criterion[check] !== undefined);

export function checkInWords(criterion: Criterion, check: Check): string {
  const value = criterion[check];
  if (check === 'handoff')
    return value ? `Hands off${value === true ? '' : ` (${String(value)})`}` : 'Does not hand off';
  return value === true ? CHECKS[check].label : `${CHECKS[check].label}: ${[value].flat().join(', ')}`;
}

export const criterionInWords = (criterion: Criterion): string =>
  criterion.text ??
  checksIn(criterion)
    .map((check) => checkInWords(criterion, check))
    .join('; ');

/** New wording may no longer mean what the checks test, so the server wants them confirmed. */
export const isReworded = (before: Criterion | undefined, after: Criterion): boolean =>
  before !== undefined && before.text !== after.text && checksIn(before).length > 0 && checksIn(after).length > 0;
