import { idOf, type Fork, type Rework, type Run, type RunEventType, type StoredEvent } from '@greenroom/contracts';
import { mergeOccurrences, occurrencesIn, untestedCriteria, type Occurrences } from './never-arose.ts';
import { addSpend, NO_SPEND, pricesOf, type Prices } from './spend.ts';

type RunEvent = StoredEvent<RunEventType>;

const VOICE_NOTICE = 'Voice conversations exercise the dialogue only: no audio, interruptions or phone routing.';
const RESCORED_NOTICE = 'The run was rescored with criteria that changed after it started.';
const UNEVEN_NOTICE =
  'A rescore was partial or stopped early, so not every verdict may have the same criteria and judge.';
const REAL_TOOLS_NOTICE = "The agent's tools are not mocked: they ran for real, and Greenroom did not see them.";

/** A run as the API shows it, and what it takes to fold further events into it. */
export interface RunView {
  run: Run;
  /** By side. */
  prices: Prices[];
  /** The judge that it started with, to which a plain rescore returns. */
  ownJudge?: string;
  /** A rescore with other criteria or another judge is under way. */
  isChangingBasis?: boolean;
  /** Which shared criteria have arisen, in any attempt and on either side. */
  sightings?: Occurrences;
  /** Those from before the whole rescore that is under way. They count again if it stops early. */
  earlierSightings?: Occurrences;
}

/** Stored runs hold this notice's text, so rewording it needs a new PROJECTOR_VERSION. */
export const isUnevenlyJudged = ({ notices }: Pick<Run, 'notices'>): boolean => notices.includes(UNEVEN_NOTICE);

function startView(event: StoredEvent<'RunStarted'>): RunView {
  const { run } = event.data;
  const { suiteId, suiteName, number, planId, total, styles, repetitions, labels, budget, versions, models } = run;
  const runsRealTools = versions.some(({ agent }) => 'toolsMocked' in agent && agent.toolsMocked === false);
  return {
    prices: versions.map((_, side) => pricesOf(run, side)),
    ownJudge: models.judge?.model,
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
      passedAfterRecovery: 0,
      versions: versions.map((version) => ({
        agentId: version.agentId,
        name: version.agent.name,
        number: version.number,
        revision: version.revision,
      })),
      customerModel: models.customer?.model,
      judgeModel: models.judge?.model,
      styles,
      repetitions,
      labels,
      budget,
      spend: NO_SPEND,
      notices: [...originNotices(event), ...(runsRealTools ? [REAL_TOOLS_NOTICE] : [])],
      startedBy: event.actor,
      startedAt: event.time,
    },
  };
}

function reworked(view: RunView, rework: Rework): RunView {
  if (rework.kind !== 'rescore') return { ...view, isChangingBasis: false };
  const { run } = view;
  const judgeModel = rework.judge?.model ?? view.ownJudge;
  const rescoredPlanId = rework.planId === run.planId ? undefined : rework.planId;
  const isChangingBasis =
    judgeModel !== run.judgeModel || rescoredPlanId !== run.rescoredPlanId || isUnevenlyJudged(run);
  const isWhole = rework.indexes.length === run.total;
  let notices = run.notices.filter((notice) => !isWhole || (notice !== UNEVEN_NOTICE && notice !== RESCORED_NOTICE));
  if (rescoredPlanId) notices = noting({ notices }, RESCORED_NOTICE);
  if (isChangingBasis && !isWhole) notices = noting({ notices }, UNEVEN_NOTICE);
  const afresh = isWhole && { sightings: undefined, earlierSightings: view.sightings };
  return { ...view, ...afresh, isChangingBasis, run: { ...run, judgeModel, rescoredPlanId, notices } };
}

/** Folds an event into what the view keeps beside the run. */
function tracked(view: RunView, { type, data }: RunEvent): RunView {
  switch (type) {
    case 'RunReopened':
      return reworked(view, data.rework);
    case 'AttemptSettled':
      return { ...view, sightings: mergeOccurrences(view.sightings, occurrencesIn(data.result)) };
    case 'RunStopped':
      return { ...view, sightings: mergeOccurrences(view.earlierSightings, Object.entries(view.sightings ?? {})) };
    case 'RunFinished':
      return { ...view, earlierSightings: undefined };
    default:
      return view;
  }
}

const noting = ({ notices }: Pick<Run, 'notices'>, notice: string) =>
  notices.includes(notice) ? notices : [...notices, notice];

function changesOf({ run, prices, isChangingBasis, sightings }: RunView, { type, data, time }: RunEvent): Partial<Run> {
  switch (type) {
    case 'AttemptScheduled':
      return data.conversation.channel === 'voice' ? { notices: noting(run, VOICE_NOTICE) } : {};
    case 'AttemptSettled': {
      const spend = addSpend(run.spend, data.result.usage, prices[data.conversation.side] ?? {});
      return { counts: data.counts, passedAfterRecovery: data.passedAfterRecovery, spend };
    }
    case 'ConversationSkipped':
      return { counts: data.counts };
    case 'RoundStarted':
      return { total: data.total };
    case 'RunStopped':
      return { stop: data.stop, notices: isChangingBasis ? noting(run, UNEVEN_NOTICE) : run.notices };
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
      return {
        status: 'finished',
        outcome,
        verdict,
        changes,
        firstOutcome,
        counts,
        finishedAt: time,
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
  const next = tracked(view, event);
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
