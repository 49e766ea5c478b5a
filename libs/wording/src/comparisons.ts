import type {
  Change,
  Comparison,
  Difference,
  Estimate,
  PlanDifference,
  Run,
  ScenarioChange,
} from '@greenroom/contracts';
import { counted, grouped, percent, percentagePoints } from './numbers.ts';
import { passedOf } from './runs.ts';
import { capitalised, firstOf, joined } from './text.ts';

/** `planDifference` is how today's plan differs from the saved one, for a comparison with a point. */
export type ShownComparison = Comparison & { planDifference?: PlanDifference };

export const COMPARISON_VERDICTS: Record<Comparison['verdict'], string> = {
  improved: 'Improved',
  regressed: 'Regressed',
  no_detectable_difference: 'No detectable difference',
  inconclusive: 'Inconclusive',
};
const MOST_NAMED = 10;

/** The two versions of a comparison, by a conversation's `side`. */
export const sideName = (side: number) => (side ? 'candidate' : 'baseline');

const changesInWords = ({ broken, fixed, flaky, unchanged, unresolved }: Record<Change, number>): string =>
  `${broken} broken, ${fixed} fixed, ${flaky ? `${flaky} flaky, ` : ''}${unchanged} unchanged, ${unresolved} unresolved`;

/** What a run came to, for a list: a comparison's verdict, or else how many conversations passed. */
export const resultOf = ({ verdict, changes, counts, total }: Pick<Run, 'verdict' | 'changes' | 'counts' | 'total'>) =>
  verdict
    ? joined(
        COMPARISON_VERDICTS[verdict],
        changes?.broken && `${changes.broken} broken`,
        changes?.fixed && `${changes.fixed} fixed`,
      )
    : passedOf(counts, total);

/** A changed scenario's name, with its channels if only some of them changed so. */
export const changeTitleOf = ({ scenarioName, channels }: Pick<ScenarioChange, 'scenarioName' | 'channels'>): string =>
  channels ? `${scenarioName} (${channels.join(', ')})` : scenarioName;

/** The most that a comparison may play, to stand after the count of its first round. */
export const mostInWords = ({ conversations, mostConversations = conversations }: Estimate): string | undefined =>
  mostConversations > conversations
    ? `That is the first round. While the verdict is in doubt more follow, up to ${grouped(mostConversations)} in all.`
    : undefined;

export const unprovenInWords = (names: string[]): string =>
  `Not passed, and with no baseline to excuse it: ${firstOf(names, MOST_NAMED)}.`;

/** What a comparison says, as plain text. */
export function comparisonWording(comparison: ShownComparison) {
  const { verdict, finished, replayed, difference, scenarios, leftOut, unproven, planDifference, notices } = comparison;
  const unresolvedCount = comparison.baseline.counts.unresolved + comparison.candidate.counts.unresolved;
  const {
    broken = [],
    unresolved = [],
    flaky = [],
    fixed = [],
    unchanged = [],
  } = Object.groupBy(scenarios, ({ change }) => change);
  const changed = { broken, unresolved, flaky, fixed };
  const names = (all: { name: string }[] = []) => all.map(({ name }) => name);
  const sinceThePoint = {
    added: names(planDifference?.added),
    removed: names(planDifference?.removed),
    changed: names(planDifference?.changed),
  };
  return {
    heading: COMPARISON_VERDICTS[verdict],
    interval: difference && intervalOf(difference, replayed),
    changes: `Scenarios: ${changesInWords({ broken: broken.length, unresolved: unresolved.length, flaky: flaky.length, fixed: fixed.length, unchanged: unchanged.length })}.`,
    sections: (['broken', 'unresolved', 'flaky', 'fixed'] as const)
      .map((change) => ({ change, title: capitalised(change), scenarios: changed[change] }))
      .filter((section) => section.scenarios.length),
    notes: [
      !finished && 'It has not finished.',
      unresolvedCount > 0 &&
        `The pass rates leave out unresolved conversations (${unresolvedCount}), which may hide a regression.`,
      unproven.length > 0 && unprovenInWords(unproven),
      verdict === 'no_detectable_difference' &&
        broken.length > 0 &&
        'Chance alone could explain what broke. That does not show that it did: read it, or let `compare` replay it.',
      planNote('Left out, since they are not the same in both plans', leftOut),
      planNote("Both versions played the point's plan. Today's differs, which is no part of the result", sinceThePoint),
      ...notices,
    ].filter((note) => typeof note === 'string'),
  };
}

/** The two pass rates, their difference and its confidence interval, which are those of the first round. */
export function intervalOf({ baselineRate, candidateRate, difference, low, high }: Difference, replayed = 0): string {
  const rates = `Pass rate ${replayed ? 'in the first round ' : ''}${percent(baselineRate)} → ${percent(candidateRate)}`;
  const replays = replayed ? ` The verdict also rests on ${counted(replayed, 'replayed conversation')}.` : '';
  return `${rates}: ${percentagePoints(difference)} points, 95% confidence interval ${percentagePoints(low)} to ${percentagePoints(high)}.${replays}`;
}

function planNote(lead: string, differences: Record<'added' | 'removed' | 'changed', string[]>): string | undefined {
  const lists = Object.entries(differences)
    .filter(([, names]) => names.length)
    .map(([how, names]) => `${names.length} ${how} (${firstOf(names, MOST_NAMED)})`);
  return lists.length ? `${lead}: ${lists.join('; ')}.` : undefined;
}
