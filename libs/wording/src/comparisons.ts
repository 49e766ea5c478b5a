import type { Comparison, Difference, PlanDifference } from '@greenroom/contracts';
import { percent, percentagePoints } from './numbers.ts';
import { capitalised, firstOf } from './text.ts';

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

/** Whether a regression could be hiding: some conversation is unresolved, or did not pass and has no baseline. */
export const leavesDoubt = ({ verdict, baseline, candidate, unproven }: Comparison): boolean =>
  verdict === 'inconclusive' || baseline.counts.unresolved + candidate.counts.unresolved + unproven.length > 0;

/** What a comparison says, as plain text. */
export function comparisonWording(comparison: ShownComparison) {
  const { verdict, finished, difference, scenarios, leftOut, unproven, planDifference, notices } = comparison;
  const unresolvedCount = comparison.baseline.counts.unresolved + comparison.candidate.counts.unresolved;
  const {
    broken = [],
    unresolved = [],
    fixed = [],
    unchanged = [],
  } = Object.groupBy(scenarios, ({ change }) => change);
  const changed = { broken, unresolved, fixed };
  const names = (all: { name: string }[] = []) => all.map(({ name }) => name);
  const sinceThePoint = {
    added: names(planDifference?.added),
    removed: names(planDifference?.removed),
    changed: names(planDifference?.changed),
  };
  return {
    heading: COMPARISON_VERDICTS[verdict],
    interval: difference && intervalOf(difference),
    changes: `Scenarios: ${broken.length} broken, ${fixed.length} fixed, ${unchanged.length} unchanged, ${unresolved.length} unresolved.`,
    sections: (['broken', 'unresolved', 'fixed'] as const)
      .map((change) => ({ change, title: capitalised(change), scenarios: changed[change] }))
      .filter((section) => section.scenarios.length),
    notes: [
      !finished && 'It has not finished.',
      unresolvedCount > 0 &&
        `The pass rates leave out unresolved conversations (${unresolvedCount}), which may hide a regression.`,
      unproven.length > 0 && `Not passed, and with no baseline to excuse it: ${firstOf(unproven, MOST_NAMED)}.`,
      verdict === 'no_detectable_difference' &&
        broken.length > 0 &&
        'Chance alone could explain what broke. That does not show that it did: read it, or add repetitions.',
      planNote('Left out, since they are not the same in both plans', leftOut),
      planNote("Both versions played the point's plan. Today's differs, which is no part of the result", sinceThePoint),
      ...notices,
    ].filter((note) => typeof note === 'string'),
  };
}

/** The two pass rates, their difference and its confidence interval. */
export function intervalOf({ baselineRate, candidateRate, difference, low, high }: Difference): string {
  const rates = `Pass rate ${percent(baselineRate)} → ${percent(candidateRate)}`;
  return `${rates}: ${percentagePoints(difference)} points, 95% confidence interval ${percentagePoints(low)} to ${percentagePoints(high)}.`;
}

function planNote(lead: string, differences: Record<'added' | 'removed' | 'changed', string[]>): string | undefined {
  const lists = Object.entries(differences)
    .filter(([, names]) => names.length)
    .map(([how, names]) => `${names.length} ${how} (${firstOf(names, MOST_NAMED)})`);
  return lists.length ? `${lead}: ${lists.join('; ')}.` : undefined;
}
