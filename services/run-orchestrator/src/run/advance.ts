import {
  attemptId,
  parseAttemptId,
  type AttemptResult,
  type Counts,
  type EventData,
  type Fault,
  type NewEvent,
  type Outcome,
  type RunEventType,
  type RunStop,
  type Seal,
  type Trigger,
} from '@greenroom/contracts';
import { attemptsThatCount, costOfTokens, decisionOf, tokensIn, type Lineup } from '@greenroom/history';
import {
  apply,
  attemptOf,
  conversationAt,
  draftOf,
  nextIndex,
  placesTaken,
  progressOf,
  type RunState,
} from './state.ts';
import { attemptsAfter, hasPassedFirstTime, recount } from './progress.ts';

export const MAX_RECOVERIES = 2;
/** Each is held in a simulator's memory, and they may all come to the judge at once. */
const MAX_WAITING = 500;

/** An attempt's result, from an evaluation or from giving up on it. */
export interface Settlement {
  attemptId: string;
  result: AttemptResult;
  seal: Seal;
  /** Greenroom gave up on the attempt. There is no evaluation, so this is ignored unless one is still due. */
  abandoned?: boolean;
  /** What it gave up on was a rescore, so the attempt keeps the result that it had. */
  ofRescore?: boolean;
}

export interface AdvanceContext {
  lineup: Pick<Lineup, 'at'>;
  /** How many attempts may be under way. */
  window: number;
  /** A reason from outside the run to stop it. */
  stop?: RunStop;
  hasMonthlyBudget?: boolean;
  /** Attempts that have come to wait for their agent's traces. */
  waiting?: readonly string[];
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
    yield* settlement.ofRescore ? abandonRescore(state, settlement, context) : settle(state, settlement, context);
  }

  if (!state.finished) {
    const stop = context.stop ?? overBudget(state);
    if (stop && !state.stop && (state.open.size || nextIndex(state) !== undefined))
      yield { type: 'RunStopped', data: { stop } };
    yield* freePlaces(state, context);
    yield* state.stop ? skipTheRest(state, context) : release(state, context);
  }

  const isDone = !state.open.size && !state.awaited.size && (state.stop || nextIndex(state) === undefined);
  if (isDone && needsSeal) yield { type: 'RunFinished', data: resultOf(state) };
}

function resultOf({ counts, countsBeforeReviews, rework }: RunState): EventData['RunFinished'] {
  return {
    outcome: worstOf(counts),
    counts,
    beforeReviews: { outcome: worstOf(countsBeforeReviews), counts: countsBeforeReviews },
    reworkFailure: rework?.message === undefined ? undefined : { ...rework, message: rework.message },
  };
}

function isUnsettled(state: RunState, { attemptId: id, seal, abandoned, ofRescore }: Settlement): boolean {
  const sealed = attemptOf(state, id)?.sealed;
  if (!sealed) return false;
  if (ofRescore) return state.open.get(id) === 'rescore';
  if (abandoned) return state.open.has(id) || seal.attempt.version > sealed.attempt;
  return seal.evaluation.version > sealed.evaluation;
}

/** Keeps a run from finishing before a late request has been evaluated. One that has finished is sealed anew later. */
export function awaitEvaluation(state: RunState, id: string, attemptVersion: number): RunEvent[] {
  const known = Math.max(attemptOf(state, id)?.sealed.attempt ?? Infinity, state.awaited.get(id) ?? 0);
  if (state.finished || attemptVersion <= known) return [];
  return [{ type: 'EvaluationAwaited', data: { attemptId: id, attemptVersion } }];
}

function* abandonRescore(state: RunState, { attemptId: id, result }: Settlement, context: AdvanceContext) {
  const conversation = conversationAt(state, context.lineup, parseAttemptId(id).index);
  yield { type: 'RescoreAbandoned', data: { attemptId: id, conversation, fault: result.fault! } } satisfies RunEvent;
}

/** The fault that the work under way met. A rescore's result repeats the one that ended the conversation long ago. */
function faultOf(work: 'attempt' | 'rescore' | undefined, { fault, rescoreFault }: AttemptResult): Fault | undefined {
  if (work === 'rescore') return rescoreFault ?? (fault?.source === 'judge' ? fault : undefined);
  return work && fault;
}

function* settle(
  state: RunState,
  { attemptId: id, result, seal }: Settlement,
  context: AdvanceContext,
): Generator<RunEvent> {
  const { index } = parseAttemptId(id);
  const progress = progressOf(state, index);
  const isOpenAttempt = state.open.get(id) === 'attempt';
  const fault = faultOf(state.open.get(id), result);
  if (fault?.stopsRun && !state.stop) {
    yield { type: 'RunStopped', data: { stop: { reason: 'fault', message: fault.message } } };
  }

  const recovering = isOpenAttempt && !state.stop && progress.recoveries < MAX_RECOVERIES && shouldRecover(result);
  let { counts, passedAfterRecovery } = state;
  const settled = { attemptId: id, result, seal };
  const passedFirstTime =
    state.passedFirstTime + Number(hasPassedFirstTime(progress, settled)) - Number(progress.passedFirstTime ?? false);
  const decision = decisionOf(attemptsAfter(progress, settled), { recovering });
  if (decision) {
    counts = recount(counts, progress.outcome, decision.outcome);
    passedAfterRecovery += Number(decision.recovered) - Number(progress.recovered ?? false);
  }
  const conversation = conversationAt(state, context.lineup, index);
  yield {
    type: 'AttemptSettled',
    data: { attemptId: id, conversation, result, seal, counts, recovering, passedAfterRecovery, passedFirstTime },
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
  if (budget?.usd === undefined) return undefined;
  const cost = costOfTokens(spend);
  if (cost === undefined) {
    return {
      reason: 'budget',
      message: `The run used tokens that have no \`price\`, so it cannot keep to $${budget.usd}.`,
    };
  }
  return cost >= budget.usd ? { reason: 'budget', message: `The run spent its budget of $${budget.usd}.` } : undefined;
}

/** Spending is known only once an attempt is settled. So under a budget each keeps its place, or a run would overshoot. */
function* freePlaces(state: RunState, { waiting = [], hasMonthlyBudget }: AdvanceContext): Generator<RunEvent> {
  const { tokens, usd } = state.run.budget ?? {};
  if (hasMonthlyBudget || (tokens ?? usd) !== undefined || nextIndex(state) === undefined) return;
  for (const id of waiting) {
    if (state.open.get(id) === 'attempt' && !state.waiting.has(id) && state.waiting.size < MAX_WAITING)
      yield { type: 'PlaceFreed', data: { attemptId: id } };
  }
}

function* release(state: RunState, context: AdvanceContext): Generator<RunEvent> {
  const { work } = state;
  for (
    let index = nextIndex(state);
    index !== undefined && placesTaken(state) < context.window;
    index = nextIndex(state)
  ) {
    if (work.kind !== 'rescore') {
      yield schedule(state, index, work.kind === 'first' ? 'first' : 'request', context);
      continue;
    }
    const conversation = conversationAt(state, context.lineup, index);
    const scenarioIndex = context.rescorePlaces?.get(conversation.scenarioId);
    const rescore = { planId: scenarioIndex === undefined ? undefined : work.planId, scenarioIndex, judge: work.judge };
    const { attempts } = progressOf(state, index);
    for (const attempt of attemptsThatCount(attempts).filter(({ sealed }) => sealed.evaluation)) {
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

function worstOf({ passed, failed, unresolved }: Counts): Outcome {
  if (failed) return 'failed';
  return unresolved || !passed ? 'unresolved' : 'passed';
}
