import type { Counts, Run, Spend } from '@greenroom/contracts';
import { costInWords, dollars, grouped } from './numbers.ts';
import { joined } from './text.ts';

/** How many conversations have an outcome. */
export const decided = ({ passed, failed, unresolved }: Counts): number => passed + failed + unresolved;

export const tally = ({ passed, failed, unresolved }: Counts): string =>
  `${grouped(passed)} passed, ${grouped(failed)} failed, ${grouped(unresolved)} unresolved`;

/** A shorter tally: `7 of 9 passed · 1 unresolved`. */
export const passedOf = (counts: Counts, total = decided(counts)): string =>
  joined(
    `${grouped(counts.passed)} of ${grouped(total)} passed`,
    counts.unresolved && `${grouped(counts.unresolved)} unresolved`,
  );

/** An agent's version by itself, as a heading or a choice. One without a number is the draft. */
export const versionName = (number?: number): string => (number ? `Version ${number}` : 'Draft');

/** An agent's name with its version: `support v3`, `support draft`, `support draft (revision 7)`. */
export const agentVersion = (name: string, number?: number, revision?: number): string =>
  number ? `${name} v${number}` : `${name} draft${revision ? ` (revision ${revision})` : ''}`;

/** Says so when a run's outcome is no longer the one that it first finished with. */
export const firstOutcomeNote = ({ outcome, firstOutcome }: Pick<Run, 'outcome' | 'firstOutcome'>) =>
  outcome && firstOutcome && firstOutcome !== outcome
    ? `When it first finished, it was ${firstOutcome}. A retry, rescore, review or late call changed that.`
    : undefined;

/** The judges whose verdicts a run holds. */
export const judgesOf = ({ judgeModel, earlierJudgeModels = [] }: Pick<Run, 'judgeModel' | 'earlierJudgeModels'>) =>
  judgeModel && [...earlierJudgeModels, judgeModel].join(' and ');

export const ESTIMATED_USAGE = 'estimated, since its server reported no usage';

export function costOf({ usage, cost, knownCost }: Spend): string {
  if (cost === undefined) return knownCost ? `unknown, but at least ${dollars(knownCost)}` : costInWords(cost);
  return Object.values(usage).some(({ estimated }) => estimated) ? `about ${dollars(cost)}` : dollars(cost);
}

export function spendOf(spend: Spend): string {
  const { usage } = spend;
  const roles = (['customer', 'agent', 'judge', 'tools'] as const).flatMap((role) => {
    const tokens = (usage[role]?.input ?? 0) + (usage[role]?.output ?? 0);
    return tokens ? `${role} ${grouped(tokens)}${usage[role]?.estimated ? ` (${ESTIMATED_USAGE})` : ''}` : [];
  });
  return `Tokens: ${roles.join(', ') || 'none reported'}. Cost: ${costOf(spend)}.`;
}

/** Results then rest on a server that the record does not hold. */
export const sandboxNote = ({ sandbox }: { sandbox?: string }): string | undefined =>
  sandbox && `The sandbox at ${sandbox} answered the tools and kept the state.`;
