import type { Criterion } from '@greenroom/definitions';
import type { Check, CheckInput, Checks, SingleCheckName } from './check.ts';
import { paceChecks } from './pace.ts';
import { routingChecks } from './routing.ts';
import { speechChecks } from './speech.ts';
import { toolChecks } from './tools.ts';
import { worldChecks } from './world.ts';

/** This does not compile until every check that `Criterion` declares is here. */
const CHECKS: Checks = { ...toolChecks, ...routingChecks, ...speechChecks, ...paceChecks, ...worldChecks };

const NAMES = Object.keys(CHECKS) as SingleCheckName[];

function bind<Name extends SingleCheckName>(name: Name, criterion: Criterion) {
  const check: Check<NonNullable<Criterion[Name]>> = CHECKS[name];
  const value = criterion[name]!;
  return {
    name,
    value,
    reads: check.reads,
    isOfState: check.isOfState,
    holds: check.holds,
    inWords: () => check.inWords(value, criterion),
    run: (input: Omit<CheckInput, 'criterion'>) => check.run(value, { ...input, criterion }),
  };
}

export type BoundCheck = ReturnType<typeof bind>;

/** The checks that a criterion states, each bound to its value. Those in its `anyOf` are left out. */
export const checksOf = (criterion: Criterion) =>
  NAMES.filter((name) => criterion[name] !== undefined).map((name) => bind(name, criterion));

/** Completes "The agent ...". */
export function conditionInWords(criterion: Criterion): string {
  const { anyOf, until, turn } = criterion;
  const parts = checksOf(criterion).map((check) => check.inWords());
  if (anyOf) parts.push(`either ${anyOf.map(conditionInWords).join(', or ')}`);
  const inTurn = typeof turn === 'string' ? ` in the ${turn} turn` : ` in turn ${turn}`;
  return parts.join(' and ') + (turn ? inTurn : '') + (until ? ` until it ${conditionInWords(until)}` : '');
}

/** What a criterion's checks ask, as one sentence. It is empty when there are none. */
export function checksInWords(criterion: Criterion): string {
  const words = conditionInWords(criterion);
  return words.charAt(0).toUpperCase() + words.slice(1);
}

/** A criterion in words: its own wording, or else what its checks ask. */
export const labelOf = (criterion: Criterion): string => criterion.text || checksInWords(criterion);
