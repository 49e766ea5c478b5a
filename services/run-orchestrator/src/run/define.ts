import { isService } from '@greenroom/connectors';
import {
  DEFAULT_CONCURRENCY,
  STYLES,
  type AgentVersion,
  type ComparisonOptions,
  type FrozenPlan,
  type RunDefinition,
  type RunOptions,
} from '@greenroom/contracts';
import { missingModels, whyNoHistory, type Models } from '@greenroom/definitions';
import { Refusal, type Problem } from '@greenroom/errors';
import { Lineup, pricesOf, type Entry, type Multipliers } from '@greenroom/history';
import { mostConversations } from '@greenroom/statistics';

const MAX_CONVERSATIONS = 200_000;
const MAX_LABELS = 32;
const MAX_LABEL_LENGTH = 500;

/** What a run is to check. */
export interface Subject extends Omit<FrozenPlan, 'version'>, Pick<RunDefinition, 'kind' | 'baseline' | 'listPrices'> {
  suiteId: string;
  versions: AgentVersion[];
}

export const multipliersOf = ({ full, repetitions = 1 }: RunOptions, sides: number): Multipliers => ({
  styles: full ? [...STYLES] : ['calm'],
  repetitions,
  sides,
});

/** Fixes everything about a run but its number, or refuses it. */
export function defineRun(
  subject: Subject,
  entries: Entry[],
  options: ComparisonOptions,
): Omit<RunDefinition, 'number'> {
  const { versions, models } = subject;
  const { concurrency = DEFAULT_CONCURRENCY, labels = {}, budget, day } = options;
  const multipliers = multipliersOf(options, versions.length);
  const { total } = new Lineup(entries, multipliers);
  const needed = new Set(entries.flatMap((entry) => entry.needs));

  const problems = [...missingModels(needed, models), ...labelProblems(labels), ...historyProblems(entries, versions)];
  if (total === 0 || total > MAX_CONVERSATIONS) {
    problems.push({
      code: 'limit_exceeded',
      path: [],
      message: `A run holds 1 to ${MAX_CONVERSATIONS} conversations, and this one would hold ${total}.`,
    });
  }
  if (budget?.usd !== undefined && !isPriced(subject, needed)) {
    problems.push({
      code: 'incomplete',
      path: ['budget', 'usd'],
      message: 'A budget in dollars needs a `price` on each model, and on the agent if it is a model.',
    });
  }
  if (problems.length) throw new Refusal('invalid', 'The run cannot start.', problems);

  const { styles, repetitions } = multipliers;
  const comparing = subject.kind === 'comparison' && {
    mostConversations: mostFor(total, options),
    allowUnresolved: options.allowUnresolved,
  };
  return { ...subject, styles, repetitions, concurrency, total, labels, budget, ...comparing, day };
}

/** A scenario is checked against the draft when it is saved, but a run may take another version of the agent. */
export function historyProblems(entries: Entry[], versions: AgentVersion[]): Problem[] {
  const entry = entries.find(({ hasHistory }) => hasHistory);
  const reason = entry && versions.map(({ agent }) => whyNoHistory(agent)).find(Boolean);
  return reason ? [{ code: 'incompatible', path: [], message: `\`${entry.id}\`: ${reason}` }] : [];
}

/** The most conversations that a comparison with this first round may play. */
export const mostFor = (firstRound: number, { oneRound }: ComparisonOptions): number =>
  oneRound ? firstRound : mostConversations(firstRound);

/** Greenroom pays nothing to call a service, and most report no tokens. */
const isPriced = (subject: Subject, needed: Set<keyof Models>) =>
  subject.versions.every(({ agent }, side) => pricesOf(subject, side).agent || isService(agent)) &&
  [...needed].every((role) => pricesOf(subject, 0)[role]);

function labelProblems(labels: Record<string, unknown>): Problem[] {
  const pairs = Object.entries(labels);
  const fits = ([name, value]: [string, unknown]) =>
    typeof value === 'string' && name.length + value.length <= MAX_LABEL_LENGTH;
  if (pairs.length <= MAX_LABELS && pairs.every(fits)) return [];
  return [
    {
      code: 'limit_exceeded',
      path: ['labels'],
      message: `Give at most ${MAX_LABELS} labels, each a text of at most ${MAX_LABEL_LENGTH} characters.`,
    },
  ];
}
