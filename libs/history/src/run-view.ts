import { idOf, type Rework, type Run, type RunEventType, type StoredEvent } from '@greenroom/contracts';
import { originNotices } from './origin-notices.ts';
import { addSpend, NO_SPEND, pricesOf, type Prices } from './spend.ts';

type RunEvent = StoredEvent<RunEventType>;

const VOICE_NOTICE = 'Voice conversations exercise the dialogue only: no audio, interruptions or phone routing.';
const RESCORED_NOTICE = 'The run was rescored with criteria that changed after it started.';
const REAL_TOOLS_NOTICE = "The agent's tools are not mocked: they ran for real, and Greenroom did not see them.";

/** A run as the API shows it, and what it takes to fold further events into it. */
export interface RunView {
  run: Run;
  /** By side. */
  prices: Prices[];
}

function startView(event: StoredEvent<'RunStarted'>): RunView {
  const { run } = event.data;
  const { suiteId, suiteName, number, planId, total, styles, repetitions, labels, budget, versions, models } = run;
  const runsRealTools = versions.some(({ agent }) => 'toolsMocked' in agent && agent.toolsMocked === false);
  return {
    prices: versions.map((_, side) => pricesOf(run, side)),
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
      counts: { passed: 0, failed: 0, unresolved: 0 },
      passedAfterRecovery: 0,
      versions: versions.map((version) => ({
        agentId: version.agentId,
        name: version.agent.name,
        number: version.number,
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

function rescored(run: Run, rework: Rework): Partial<Run> {
  if (rework.kind !== 'rescore') return {};
  const judgeModel = rework.judge?.model ?? run.judgeModel;
  if (!rework.planId || rework.planId === run.planId) return { judgeModel };
  return { judgeModel, rescoredPlanId: rework.planId, notices: noting(run, RESCORED_NOTICE) };
}

const noting = ({ notices }: Run, notice: string) => (notices.includes(notice) ? notices : [...notices, notice]);

function changesOf({ run, prices }: RunView, { type, data, time }: RunEvent): Partial<Run> {
  switch (type) {
    case 'AttemptScheduled':
      return data.conversation.channel === 'voice' ? { notices: noting(run, VOICE_NOTICE) } : {};
    case 'AttemptSettled': {
      const spend = addSpend(run.spend, data.result.usage, prices[data.conversation.side] ?? {});
      return { counts: data.counts, passedAfterRecovery: data.passedAfterRecovery, spend };
    }
    case 'ConversationSkipped':
      return { counts: data.counts };
    case 'RunStopped':
      return { stop: data.stop };
    case 'RunReopened':
      return {
        status: 'running',
        outcome: undefined,
        stop: undefined,
        finishedAt: undefined,
        ...rescored(run, data.rework),
      };
    case 'RunFinished': {
      const { outcome, counts } = data;
      return { status: 'finished', outcome, firstOutcome: run.firstOutcome ?? outcome, counts, finishedAt: time };
    }
    default:
      return {};
  }
}

export function evolveRunView(view: RunView | undefined, event: RunEvent): RunView {
  if (event.type === 'RunStarted') return startView(event);
  if (!view) throw new Error(`${event.stream} does not begin with RunStarted.`);
  return { ...view, run: { ...view.run, ...changesOf(view, event), version: event.version } };
}
