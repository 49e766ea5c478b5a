import {
  attemptId,
  parseAttemptId,
  type AttemptResult,
  type Counts,
  type NewEvent,
  type Outcome,
  type RunEventType,
  type RunStop,
  type Seal,
  type Trigger,
} from '@greenroom/contracts';
import { attemptsThatCount, decisionOf, tokensIn, type Lineup } from '@greenroom/history';
import {
  apply,
  attemptOf,
  attemptsAfter,
  conversationAt,
  draftOf,
  nextIndex,
  progressOf,
  type RunState,
} from './state.ts';

export const MAX_RECOVERIES = 2;

/** An attempt's result, from an evaluation or from giving up on it. */
export interface Settlement {
  attemptId: string;
  result: AttemptResult;
  seal: Seal;
  /** Greenroom gave up on the attempt. There is no evaluation, so this is ignored unless one is still due. */
  abandoned?: boolean;
}

export interface AdvanceContext {
  lineup: Pick<Lineup, 'at'>;
  /** How many attempts may be under way. */
  window: number;
  /** A reason from outside the run to stop it. */
  stop?: RunStop;
  /** When rescoring by another plan: its scenarios' places, by id. */
  rescorePlaces?: Map<string, number>;
}

type RunEvent = NewEvent<RunEventType>;

/** Settles results, which may repeat or come in any order, and starts further attempts up to the concurrency limit. */
export function advance(state: RunState, settlements: readonly Settlement[], context: AdvanceContext): RunEvent[] {
  const draft = draftOf(state);
  const events: RunEvent[] = [];
  for (const event of decisions(draft, settlements, context)) {
    apply(draft, event);
    events.push(event);
  }
  return events;
}

/** Each event is applied to `state` before the next is decided. */
function* decisions(state: RunState, settlements: readonly Settlement[], context: AdvanceContext): Generator<RunEvent> {
  let needsSeal = !state.finished;
  for (const settlement of settlements) {
    if (!isUnsettled(state, settlement)) continue;
    needsSeal = true;
    yield* settle(state, settlement, context);
  }

  if (!state.finished) {
    const stop = context.stop ?? overBudget(state);
    if (stop && !state.stop && (state.open.size || nextIndex(state) !== undefined))
      yield { type: 'RunStopped', data: { stop } };
    yield* state.stop ? skipTheRest(state, context) : release(state, context);
  }

  const isDone = !state.open.size && !state.awaited.size && (state.stop || nextIndex(state) === undefined);
  if (isDone && needsSeal)
    yield { type: 'RunFinished', data: { outcome: worstOf(state.counts), counts: state.counts } };
}

function isUnsettled(state: RunState, { attemptId: id, seal, abandoned }: Settlement): boolean {
  const sealed = attemptOf(state, id)?.sealed;
  if (!sealed) return false;
  if (abandoned) return state.open.has(id) || seal.attempt.version > sealed.attempt;
  return seal.evaluation.version > sealed.evaluation;
}

/** Keeps a run from finishing before a late request has been evaluated. One that has finished is sealed anew later. */
export function awaitEvaluation(state: RunState, id: string, attemptVersion: number): RunEvent[] {
  const known = Math.max(attemptOf(state, id)?.sealed.attempt ?? Infinity, state.awaited.get(id) ?? 0);
  if (state.finished || attemptVersion <= known) return [];
  return [{ type: 'EvaluationAwaited', data: { attemptId: id, attemptVersion } }];
}

function* settle(
  state: RunState,
  { attemptId: id, result, seal }: Settlement,
  context: AdvanceContext,
): Generator<RunEvent> {
  const { index } = parseAttemptId(id);
  const progress = progressOf(state, index);
  const isOpenAttempt = state.open.get(id) === 'attempt';
  if (result.fault?.stopsRun && state.open.has(id) && !state.stop) {
    yield { type: 'RunStopped', data: { stop: { reason: 'fault', message: result.fault.message } } };
  }

  const recovering = isOpenAttempt && !state.stop && progress.recoveries < MAX_RECOVERIES && shouldRecover(result);
  let { counts, passedAfterRecovery } = state;
  const decision = decisionOf(attemptsAfter(progress, { attemptId: id, result, seal }), { recovering });
  if (decision) {
    counts = recount(counts, progress.outcome, decision.outcome);
    passedAfterRecovery += Number(decision.recovered) - Number(progress.recovered ?? false);
  }
  const conversation = conversationAt(state, context.lineup, index);
  yield {
    type: 'AttemptSettled',
    data: { attemptId: id, conversation, result, seal, counts, recovering, passedAfterRecovery },
  };
  if (recovering) yield schedule(state, index, 'recovery', context);
}

/** Whether to try again automatically. Never after a failure or the agent's own misbehaviour: that would hide it. */
function shouldRecover({ outcome, fault, mayHideViolation }: AttemptResult): boolean {
  if (outcome !== 'unresolved' || mayHideViolation || !fault || fault.source === 'judge') return false;
  return fault.kind === 'outage' || (fault.source === 'customer' && fault.kind === 'misbehaviour');
}

function overBudget({ run: { budget }, spend }: RunState): RunStop | undefined {
  if (budget?.tokens !== undefined && tokensIn(spend.usage) >= budget.tokens) {
    return { reason: 'budget', message: `The run spent its budget of ${budget.tokens} tokens.` };
  }
  if (budget?.usd !== undefined && (spend.cost ?? Infinity) >= budget.usd) {
    return { reason: 'budget', message: `The run spent its budget of $${budget.usd}.` };
  }
  return undefined;
}

function* release(state: RunState, context: AdvanceContext): Generator<RunEvent> {
  const { work } = state;
  for (
    let index = nextIndex(state);
    index !== undefined && state.open.size < context.window;
    index = nextIndex(state)
  ) {
    if (work.kind !== 'rescore') {
      yield schedule(state, index, work.kind === 'first' ? 'first' : 'request', context);
      continue;
    }
    const conversation = conversationAt(state, context.lineup, index);
    const rescore = {
      planId: work.planId,
      scenarioIndex: context.rescorePlaces?.get(conversation.scenarioId),
      judge: work.judge,
    };
    const { attempts } = progressOf(state, index);
    for (const attempt of attemptsThatCount(attempts)) {
      const id = attemptId(state.id, index, attempts.indexOf(attempt) + 1);
      yield { type: 'RescoreRequested', data: { attemptId: id, conversation, rescore } };
    }
  }
}

function schedule(state: RunState, index: number, trigger: Trigger, { lineup }: AdvanceContext): RunEvent {
  const id = attemptId(state.id, index, progressOf(state, index).attempts.length + 1);
  return {
    type: 'AttemptScheduled',
    data: { attemptId: id, conversation: conversationAt(state, lineup, index), trigger },
  };
}

/** Conversations that were never started become unresolved. Those awaiting rework keep the outcome they have. */
function* skipTheRest(state: RunState, { lineup }: AdvanceContext): Generator<RunEvent> {
  if (state.work.kind !== 'first') return;
  for (let index = nextIndex(state); index !== undefined; index = nextIndex(state)) {
    const counts = recount(state.counts, undefined, 'unresolved');
    yield { type: 'ConversationSkipped', data: { conversation: conversationAt(state, lineup, index), counts } };
  }
}

function recount(counts: Counts, from: Outcome | undefined, to: Outcome): Counts {
  const next = { ...counts };
  if (from) next[from]--;
  next[to]++;
  return next;
}

function worstOf({ passed, failed, unresolved }: Counts): Outcome {
  if (failed) return 'failed';
  return unresolved || !passed ? 'unresolved' : 'passed';
}
