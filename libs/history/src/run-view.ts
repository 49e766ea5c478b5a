import {
  idOf,
  parseAttemptId,
  type EventData,
  type Fork,
  type Rework,
  type ReworkFailure,
  type Run,
  type RunEventType,
  type StoredEvent,
} from '@greenroom/contracts';
import { hasField, dayAt } from '@greenroom/definitions';
import { mergeOccurrences, occurrencesIn, untestedCriteria, type Occurrences } from './never-arose.ts';
import { basisAfter, withBasis, withFailure, type Basis } from './rework.ts';
import { addResult, NO_SPEND, pricesOf, type Prices } from './spend.ts';
import { evolveUnplayed, standingStop, type Unplayed } from './unplayed.ts';

type RunEvent = StoredEvent<RunEventType>;

const VOICE_NOTICE = 'Voice conversations exercise the dialogue only: no audio, interruptions or phone routing.';
const REAL_TOOLS_NOTICE =
  "The agent's tools are not mocked: they ran for real, and Greenroom saw only the calls that the agent showed.";

/** A run as the API shows it, and what it takes to fold further events into it. */
export interface RunView {
  run: Run;
  /** By side. */
  prices: Prices[];
  /** The judge that it started with, to which a plain rescore returns. */
  ownJudge?: string;
  basis: Basis;
  /** Present while a rescore is under way. */
  basisBeforeRescore?: Basis;
  /** When it was started, or last reopened. */
  workingSince: string;
  /** Which shared criteria have arisen, in any attempt and on either side. */
  sightings?: Occurrences;
  /** Those from before the whole rescore that is under way. They count again if it stops early. */
  earlierSightings?: Occurrences;
  unplayed?: Unplayed;
}

/** A fork plays its original's day, as is to be expected. */
function dayNotices({ time, data: { run } }: StoredEvent<'RunStarted'>): string[] {
  if (!run.day || run.day === dayAt(time) || run.fork) return [];
  return [
    `Dates count from ${run.day}, not from the day on which this ran. An agent with its own clock sees them shifted.`,
  ];
}

function startView(event: StoredEvent<'RunStarted'>): RunView {
  const { run } = event.data;
  const { suiteId, suiteName, number, planId, total, styles, repetitions, labels, budget, versions, models } = run;
  const runsRealTools = versions.some(({ agent }) => !(agent.toolsMocked ?? !hasField(agent.type, 'url')));
  return {
    prices: versions.map((_, side) => pricesOf(run, side)),
    ownJudge: models.judge?.model,
    basis: { judgeModel: models.judge?.model },
    workingSince: event.time,
    run: {
      id: idOf(event),
      kind: run.kind,
      baseline: run.baseline,
      fork: run.fork,
      signer: event.signer,
      suiteId,
      suiteName,
      number,
      planId,
      version: event.version,
      status: 'running',
      total,
      mostConversations: run.mostConversations,
      counts: { passed: 0, failed: 0, unresolved: 0 },
      passedFirstTime: 0,
      passedAfterRecovery: 0,
      versions: versions.map((version) => ({
        agentId: version.agentId,
        name: version.agent.name,
        number: version.number,
        revision: version.revision,
      })),
      customerModel: models.customer?.model,
      sandbox: run.sandbox?.url && URL.parse(run.sandbox.url)?.origin,
      judgeModel: models.judge?.model,
      styles,
      repetitions,
      labels,
      budget,
      spend: NO_SPEND,
      notices: [...originNotices(event), ...(runsRealTools ? [REAL_TOOLS_NOTICE] : []), ...dayNotices(event)],
      startedBy: event.actor,
      startedAt: event.time,
      durationMs: 0,
      day: run.day,
    },
  };
}

const onBasis = (view: RunView, basis: Basis): RunView => ({ ...view, basis, run: withBasis(view.run, basis) });

function reworked(view: RunView, rework: Rework): RunView {
  const run = withFailure(view.run, undefined);
  if (rework.kind !== 'rescore') return { ...view, run, basisBeforeRescore: undefined };
  const asked = {
    judgeModel: rework.judge?.model ?? view.ownJudge,
    rescoredPlanId: rework.planId === run.planId ? undefined : rework.planId,
  };
  const isWhole = rework.indexes.length === run.total;
  const afresh = isWhole && { sightings: undefined, earlierSightings: view.sightings };
  return onBasis({ ...view, ...afresh, run, basisBeforeRescore: view.basis }, basisAfter(view.basis, asked, isWhole));
}

/** A rescore that did not reach every conversation leaves the earlier basis in part, or whole if it reached none. */
function cutShort(view: RunView, reachedSome: boolean): RunView {
  const { basisBeforeRescore: before, basis } = view;
  const sightings = mergeOccurrences(view.earlierSightings, Object.entries(view.sightings ?? {}));
  if (!before) return { ...view, sightings };
  return onBasis({ ...view, sightings }, reachedSome ? basisAfter(before, basis, false) : before);
}

function finished(view: RunView, failure?: ReworkFailure): RunView {
  const next = failure ? cutShort(view, failure.partial) : view;
  return { ...next, run: withFailure(next.run, failure), earlierSightings: undefined, basisBeforeRescore: undefined };
}

/** Folds an event into what the view keeps beside the run. */
function tracked(view: RunView, { type, data, time }: RunEvent): RunView {
  switch (type) {
    case 'RunReopened':
      return { ...reworked(view, data.rework), workingSince: time };
    case 'AttemptSettled':
      return { ...view, sightings: mergeOccurrences(view.sightings, occurrencesIn(data.result)) };
    case 'RunStopped':
      return cutShort(view, true);
    case 'RunFinished':
      return finished(view, data.reworkFailure);
    default:
      return view;
  }
}

/** For a result from a release that did not count them. */
const isFirstPass = ({ attemptId, result, seal }: EventData['AttemptSettled']): boolean =>
  result.outcome === 'passed' && parseAttemptId(attemptId).number === 1 && seal.evaluation.version === 1;

const noting = ({ notices }: Pick<Run, 'notices'>, notice: string) =>
  notices.includes(notice) ? notices : [...notices, notice];

function changesOf(
  { run, prices, workingSince, sightings, unplayed }: RunView,
  { type, data, time }: RunEvent,
): Partial<Run> {
  switch (type) {
    case 'AttemptScheduled':
      return data.conversation.channel === 'voice' ? { notices: noting(run, VOICE_NOTICE) } : {};
    case 'AttemptSettled': {
      const spend = addResult(run.spend, data.result, prices[data.conversation.side] ?? {});
      const { passedFirstTime = run.passedFirstTime + Number(isFirstPass(data)) } = data;
      return { counts: data.counts, passedFirstTime, passedAfterRecovery: data.passedAfterRecovery, spend };
    }
    case 'ConversationSkipped':
      return { counts: data.counts };
    case 'RoundStarted':
      return { total: data.total };
    case 'RunStopped':
      return { stop: data.stop };
    case 'RunReopened':
      return {
        status: 'running',
        outcome: undefined,
        verdict: undefined,
        changes: undefined,
        stop: undefined,
        finishedAt: undefined,
        ...untestedCriteria(run),
      };
    case 'RunFinished': {
      const { outcome, verdict, changes, counts } = data;
      const firstOutcome = run.firstOutcome ?? outcome;
      // A review or a late call seals a finished run anew, which is no work of the run's.
      const workedMs = run.status === 'running' ? Math.max(0, Date.parse(time) - Date.parse(workingSince)) : 0;
      return {
        status: 'finished',
        outcome,
        verdict,
        changes,
        firstOutcome,
        counts,
        stop: run.stop ?? (counts.unresolved ? standingStop(unplayed) : undefined),
        finishedAt: time,
        durationMs: run.durationMs + workedMs,
        ...untestedCriteria(run, sightings),
      };
    }
    default:
      return {};
  }
}

export function evolveRunView(view: RunView | undefined, event: RunEvent): RunView {
  if (event.type === 'RunStarted') return startView(event);
  if (!view) throw new Error(`${event.stream} does not begin with RunStarted.`);
  const next = { ...tracked(view, event), unplayed: evolveUnplayed(view.unplayed, event) };
  return { ...next, run: { ...next.run, ...changesOf(next, event), version: event.version } };
}

function forkNotice({ attemptId, turn, copiesEarlierTurns }: Fork): string {
  const origin = `This is a fork of an earlier attempt (\`${attemptId}\`) from turn ${turn}.`;
  if (turn === 1) return origin;
  return copiesEarlierTurns
    ? `${origin} Its earlier turns are copies, which count in its verdicts.`
    : `${origin} The agent cannot be given a history, so the earlier customer messages were sent to it again.`;
}

/** What a reader must know of a run that was not played here from its beginning. */
const originNotices = ({ signer, data: { run } }: StoredEvent<'RunStarted'>): string[] => [
  ...(signer ? [`This run was opened from an export signed by ${signer}. It is read-only.`] : []),
  ...(run.fork ? [forkNotice(run.fork)] : []),
];
