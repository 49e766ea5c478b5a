import {
  idOf,
  parseAttemptId,
  type AttemptResult,
  type ComparisonVerdict,
  type ConversationKey,
  type Counts,
  type EventData,
  type NewEvent,
  type Replay,
  type Rework,
  type ReworkFailure,
  type RunDefinition,
  type RunEventType,
  type RunStop,
  type Spend,
  type StoredEvent,
} from '@greenroom/contracts';
import type { Model } from '@greenroom/definitions';
import { addResult, decisionOf, NO_SPEND, pricesOf, type Lineup } from '@greenroom/history';
import { addUses, type Use } from '../billing/charges.ts';
import { Overlay } from './overlay.ts';
import {
  attemptsAfter,
  hasPassedFirstTime,
  outcomeWithoutReviews,
  recount,
  type AttemptProgress,
  type Progress,
} from './progress.ts';

export interface RunState {
  id: string;
  /** The version of the last stored event that was folded in. */
  version: number;
  run: RunDefinition;
  /** The current pass: the first, with one attempt at every conversation, or a retry or a rescore. */
  work: Rework | { kind: 'first' };
  /** What a comparison plays after its first round, in order. `run.total` includes them. */
  replays: readonly Replay[];
  /** How many conversations of that pass have been started or skipped. */
  released: number;
  /** How many attempts have been scheduled in all. */
  attempts: number;
  /** What is under way, by attempt id. */
  open: Map<string, 'attempt' | 'rescore'>;
  /** Those of `open` that only wait for their agent's traces. */
  waiting: Set<string>;
  /** By attempt id: the version of a late request that has yet to be evaluated. */
  awaited: Map<string, number>;
  conversations: Overlay<number, Progress>;
  counts: Counts;
  countsBeforeReviews: Counts;
  /** A review has changed the outcome of some attempt. */
  isOverruled: boolean;
  passedFirstTime: number;
  passedAfterRecovery: number;
  /** How the latest retry or rescore has gone: whether it gave any new result, and what first went wrong. */
  rework?: Omit<ReworkFailure, 'message'> & { message?: string };
  /** The plan that the latest rescore asked for. */
  rescorePlanId?: string;
  /** The judge of the latest rescore that named one. */
  otherJudge?: Model;
  spend: Spend;
  /** The tokens of `spend`, by model. */
  uses: readonly Use[];
  stop?: RunStop;
  finished: boolean;
  /** A comparison's, when it last finished. */
  verdict?: ComparisonVerdict;
}

const UNTRIED: Progress = { attempts: [], recoveries: 0 };

export const progressOf = (state: RunState, index: number): Progress => state.conversations.get(index) ?? UNTRIED;

export function attemptOf(state: RunState, attemptId: string): AttemptProgress | undefined {
  const { index, number } = parseAttemptId(attemptId);
  return progressOf(state, index).attempts[number - 1];
}

/** How much of the run's concurrency is in use. */
export const placesTaken = ({ open, waiting }: RunState): number => open.size - waiting.size;

/** The next conversation of the current pass, if any. */
export function nextIndex({ work, released, run }: RunState): number | undefined {
  if (work.kind !== 'first') return work.indexes[released];
  return released < run.total ? released : undefined;
}

/** Which conversation an index is: one that the plan lays out, or a replay of one. */
export function conversationAt({ run, replays }: RunState, lineup: Pick<Lineup, 'at'>, index: number): ConversationKey {
  const replay = replays[index - (run.total - replays.length)];
  return replay ? { ...lineup.at(replay.original), index, repetition: replay.repetition } : lineup.at(index);
}

/** A copy to decide on, which leaves the state as it is. */
export const draftOf = (state: RunState): RunState => ({
  ...state,
  open: new Map(state.open),
  waiting: new Set(state.waiting),
  awaited: new Map(state.awaited),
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
  replays: [],
  released: 0,
  attempts: 0,
  open: new Map(),
  waiting: new Set(),
  awaited: new Map(),
  conversations: new Overlay(),
  counts: { passed: 0, failed: 0, unresolved: 0 },
  countsBeforeReviews: { passed: 0, failed: 0, unresolved: 0 },
  isOverruled: false,
  passedFirstTime: 0,
  passedAfterRecovery: 0,
  spend: NO_SPEND,
  uses: [],
  finished: false,
});

export function apply(state: RunState, { type, data }: NewEvent<RunEventType>): void {
  switch (type) {
    case 'AttemptScheduled': {
      const progress = progressOf(state, data.conversation.index);
      const recoveries = data.trigger === 'recovery' ? progress.recoveries + 1 : 0;
      state.conversations.set(data.conversation.index, {
        ...progress,
        attempts: [...progress.attempts, { trigger: data.trigger, sealed: { attempt: 0, evaluation: 0 } }],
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
      expectBasis(state, data.attemptId, isJudgedOtherwise);
      state.open.set(data.attemptId, 'rescore');
      // A conversation's latest attempt is the last of its own to be requested.
      if (parseAttemptId(data.attemptId).number === progressOf(state, conversation.index).attempts.length)
        state.released++;
      break;
    }
    case 'RescoreAbandoned':
      expectBasis(state, data.attemptId, attemptOf(state, data.attemptId)?.isJudgedOtherwise);
      state.open.delete(data.attemptId);
      noteFailure(state, data.fault.message);
      break;
    case 'PlaceFreed':
      state.waiting.add(data.attemptId);
      break;
    case 'EvaluationAwaited':
      state.awaited.set(data.attemptId, data.attemptVersion);
      break;
    case 'AttemptSettled':
      applySettled(state, data);
      break;
    case 'ConversationSkipped':
      state.conversations.set(data.conversation.index, {
        ...UNTRIED,
        outcome: 'unresolved',
        outcomeBeforeReviews: 'unresolved',
      });
      state.countsBeforeReviews = recount(state.countsBeforeReviews, undefined, 'unresolved');
      state.counts = data.counts;
      state.released++;
      break;
    case 'RoundStarted':
      Object.assign(state, { work: { kind: 'first' }, released: state.run.total });
      state.run = { ...state.run, total: data.total };
      state.replays = state.replays.concat(data.replays);
      break;
    case 'RunStopped':
      state.stop = data.stop;
      noteFailure(state, data.stop.message);
      break;
    case 'RunReopened':
      Object.assign(state, { work: data.rework, released: 0, stop: undefined, finished: false });
      state.rework = { kind: data.rework.kind, partial: false };
      if (data.rework.kind === 'rescore') {
        state.rescorePlanId = data.rework.planId;
        state.otherJudge = data.rework.judge ?? state.otherJudge;
      }
      break;
    case 'RunFinished':
      state.finished = true;
      state.verdict = data.verdict;
      break;
    default:
  }
}

function expectBasis(state: RunState, attemptId: string, willBeJudgedOtherwise?: boolean): void {
  const { index, number } = parseAttemptId(attemptId);
  const progress = progressOf(state, index);
  const attempts = progress.attempts.with(number - 1, { ...progress.attempts[number - 1]!, willBeJudgedOtherwise });
  state.conversations.set(index, { ...progress, attempts });
}

function noteFailure(state: RunState, message: string): void {
  state.rework &&= { ...state.rework, message: state.rework.message ?? message };
}

/** `isSetAside`: an earlier attempt decides the conversation. */
function noteRework(
  state: RunState,
  { attemptId, result, recovering }: EventData['AttemptSettled'],
  isSetAside: boolean,
) {
  const work = state.open.get(attemptId);
  if (!state.rework || recovering) return;
  if (result.rescoreFault) noteFailure(state, result.rescoreFault.message);
  else if (work === 'attempt' && isSetAside && result.outcome === 'unresolved')
    noteFailure(state, result.fault?.message ?? 'A new attempt ended unresolved.');
  else if (work) state.rework = { ...state.rework, partial: true };
}

function applySettled(state: RunState, settled: EventData['AttemptSettled']): void {
  const { attemptId, conversation, result, seal } = settled;
  const before = progressOf(state, conversation.index);
  const attempts = attemptsAfter(before, settled);
  const decision = decisionOf(attempts, settled);
  const progress = { ...before, attempts, passedFirstTime: hasPassedFirstTime(before, settled) };
  if (decision) {
    const outcomeBeforeReviews = outcomeWithoutReviews(attempts) ?? decision.outcome;
    state.countsBeforeReviews = recount(state.countsBeforeReviews, before.outcomeBeforeReviews, outcomeBeforeReviews);
    Object.assign(progress, { outcome: decision.outcome, recovered: decision.recovered, outcomeBeforeReviews });
  }
  state.conversations.set(conversation.index, progress);
  state.passedFirstTime += Number(progress.passedFirstTime) - Number(before.passedFirstTime ?? false);
  state.isOverruled ||= result.outcomeBeforeReviews !== undefined;
  noteRework(state, settled, decision?.attempt !== attempts.at(-1));
  state.open.delete(attemptId);
  state.waiting.delete(attemptId);
  if (seal.attempt.version >= (state.awaited.get(attemptId) ?? 0)) state.awaited.delete(attemptId);
  state.counts = settled.counts;
  state.passedAfterRecovery = settled.passedAfterRecovery;
  state.spend = addResult(state.spend, result, pricesOf(state.run, conversation.side));
  state.uses = addUses(state.uses, result.usage, modelsOf(state, result, conversation.side));
}

/** The model that played each role in a result. */
export function modelsOf({ run, otherJudge }: RunState, result: AttemptResult, side: number) {
  const { customer, judge } = run.models;
  return { customer, tools: customer, judge: result.otherJudge ? otherJudge : judge, agent: run.versions[side]?.agent };
}
