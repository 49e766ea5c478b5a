import {
  idOf,
  parseAttemptId,
  type Counts,
  type EventData,
  type NewEvent,
  type Outcome,
  type Rework,
  type RunDefinition,
  type RunEventType,
  type RunStop,
  type Spend,
  type StoredEvent,
} from '@greenroom/contracts';
import { addSpend, NO_SPEND, pricesOf } from '@greenroom/history';
import { Overlay } from './overlay.ts';

export interface Progress {
  /** For each attempt, the version of the last evaluation that was settled; 0 before the first. */
  evaluations: readonly number[];
  /** Automatic attempts since the last that was asked for. */
  recoveries: number;
  outcome?: Outcome;
  recovered?: boolean;
  /** Its last rescore had criteria or a judge other than the run's own. */
  isJudgedOtherwise?: boolean;
}

export interface RunState {
  id: string;
  /** The version of the last stored event that was folded in. */
  version: number;
  run: RunDefinition;
  /** The current pass: the first, with one attempt at every conversation, or a retry or a rescore. */
  work: Rework | { kind: 'first' };
  /** How many conversations of that pass have been started or skipped. */
  released: number;
  /** How many attempts have been scheduled in all. */
  attempts: number;
  /** What is under way, by attempt id. */
  open: Map<string, 'attempt' | 'rescore'>;
  conversations: Overlay<number, Progress>;
  counts: Counts;
  passedAfterRecovery: number;
  spend: Spend;
  stop?: RunStop;
  finished: boolean;
}

const UNTRIED: Progress = { evaluations: [], recoveries: 0 };

export const progressOf = (state: RunState, index: number): Progress => state.conversations.get(index) ?? UNTRIED;

/** The next conversation of the current pass, if any. */
export function nextIndex({ work, released, run }: RunState): number | undefined {
  if (work.kind !== 'first') return work.indexes[released];
  return released < run.total ? released : undefined;
}

/** A copy to decide on, which leaves the state as it is. */
export const draftOf = (state: RunState): RunState => ({
  ...state,
  open: new Map(state.open),
  conversations: new Overlay(state.conversations),
});

export function evolve(state: RunState | undefined, event: StoredEvent<RunEventType>): RunState | undefined {
  if (event.type === 'RunStarted') return started(idOf(event), event.data.run);
  if (!state) return undefined;
  apply(state, event);
  state.version = event.version;
  return state;
}

export const started = (id: string, run: RunDefinition): RunState => ({
  id,
  version: 1,
  run,
  work: { kind: 'first' },
  released: 0,
  attempts: 0,
  open: new Map(),
  conversations: new Overlay(),
  counts: { passed: 0, failed: 0, unresolved: 0 },
  passedAfterRecovery: 0,
  spend: NO_SPEND,
  finished: false,
});

export function apply(state: RunState, { type, data }: NewEvent<RunEventType>): void {
  switch (type) {
    case 'AttemptScheduled': {
      const progress = progressOf(state, data.conversation.index);
      const recoveries = data.trigger === 'recovery' ? progress.recoveries + 1 : 0;
      state.conversations.set(data.conversation.index, {
        ...progress,
        evaluations: [...progress.evaluations, 0],
        recoveries,
      });
      state.open.set(data.attemptId, 'attempt');
      state.attempts++;
      if (!recoveries) state.released++;
      break;
    }
    case 'RescoreRequested': {
      const { planId, models } = state.run;
      const { conversation, rescore } = data;
      const isJudgedOtherwise =
        (rescore.planId ?? planId) !== planId || (rescore.judge ?? models.judge)?.model !== models.judge?.model;
      state.conversations.set(conversation.index, { ...progressOf(state, conversation.index), isJudgedOtherwise });
      state.open.set(data.attemptId, 'rescore');
      state.released++;
      break;
    }
    case 'AttemptSettled':
      applySettled(state, data);
      break;
    case 'ConversationSkipped':
      state.conversations.set(data.conversation.index, { ...UNTRIED, outcome: 'unresolved' });
      state.counts = data.counts;
      state.released++;
      break;
    case 'RunStopped':
      state.stop = data.stop;
      break;
    case 'RunReopened':
      Object.assign(state, { work: data.rework, released: 0, stop: undefined, finished: false });
      break;
    case 'RunFinished':
      state.finished = true;
      break;
    default:
  }
}

function applySettled(state: RunState, settled: EventData['AttemptSettled']): void {
  const { attemptId, conversation, result, seal, recovering } = settled;
  const { number } = parseAttemptId(attemptId);
  const before = progressOf(state, conversation.index);
  const progress = { ...before, evaluations: before.evaluations.with(number - 1, seal.evaluation.version) };
  if (!recovering && number === before.evaluations.length) {
    progress.outcome = result.outcome;
    progress.recovered = result.outcome === 'passed' && number > 1;
  }
  state.conversations.set(conversation.index, progress);
  state.open.delete(attemptId);
  state.counts = settled.counts;
  state.passedAfterRecovery = settled.passedAfterRecovery;
  state.spend = addSpend(state.spend, result.usage, pricesOf(state.run, conversation.side));
}
