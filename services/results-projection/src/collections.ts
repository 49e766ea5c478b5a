import { sortable, type Collection } from '@greenroom/backend';
import type { Conversation, Run, RunInsights, RunOverview, ScenarioResult, SecondOpinion } from '@greenroom/contracts';
import type { RunView } from '@greenroom/history';

/**
 * Raise this in a release that would fold the same events into different documents. Each tenant's read models are
 * then rebuilt when they are first used.
 */
export const PROJECTOR_VERSION = 2;

/** A run's view, with copies at the top level of what listings filter on. Its version is the projector's checkpoint. */
export type RunRow = RunView & Pick<Run, 'kind' | 'status' | 'outcome'> & { labels: string };

/** By run id, which sorts by time. */
export const RUNS: Collection<RunRow> = 'runs';
export const SUITE_RUNS: Collection<RunRow> = 'suite-runs';
export const CONVERSATIONS: Collection<Conversation> = 'conversations';
/** By run id, as of the run's last finish. */
export const INSIGHTS: Collection<RunInsights> = 'insights';
export const SCENARIO_RESULTS: Collection<ScenarioResult> = 'scenario-results';
/** By `suiteId/attemptId`, for attempts that were reviewed or rescored. */
export const SECOND_OPINIONS: Collection<{ opinions: SecondOpinion[] }> = 'second-opinions';

/** Every collection above. One that holds anything of a run also belongs in `documentsOf` in run-documents.ts. */
export const READ_MODELS: Collection<unknown>[] = [
  RUNS,
  SUITE_RUNS,
  CONVERSATIONS,
  SECOND_OPINIONS,
  INSIGHTS,
  SCENARIO_RESULTS,
];

export const trendPrefix = (suiteId: string, scenarioId: string) => `${suiteId}/${JSON.stringify(scenarioId)}/`;
export const suiteRunKey = ({ suiteId, number }: Pick<Run, 'suiteId' | 'number'>) => `${suiteId}/${sortable(number)}`;
export const conversationKey = (runId: string, index: number) => `${runId}/${sortable(index)}`;

/** Quoted, so that one label is never found inside another. */
export const labelTerm = (label: string) => `\n${JSON.stringify(label)}`;

export function runRow(view: RunView): RunRow {
  const { run } = view;
  const labels = Object.entries(run.labels).map(([name, value]) => labelTerm(`${name}=${value}`));
  return { ...view, kind: run.kind, status: run.status, outcome: run.outcome, labels: labels.join('') };
}

export function overviewOf(tenantId: string, run: Run, lastProgressAt: string): RunOverview {
  const { id, kind, suiteId, suiteName, number, status, outcome, total, counts, labels, startedAt, finishedAt } = run;
  const progress = { status, outcome, stopReason: run.stop?.reason, total, counts };
  return { id, tenantId, kind, suiteId, suiteName, number, ...progress, labels, startedAt, lastProgressAt, finishedAt };
}
