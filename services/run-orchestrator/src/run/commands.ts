import type { NewEvent, Rework, RunStop } from '@greenroom/contracts';
import { Refusal } from '@greenroom/errors';
import { attemptsThatCount } from '@greenroom/history';
import type { Progress } from './progress.ts';
import { progressOf, type RunState } from './state.ts';

export const stopWith = (state: RunState, stop: RunStop): NewEvent<'RunStopped'>[] =>
  state.finished || state.stop ? [] : [{ type: 'RunStopped', data: { stop } }];

export const cancel = (state: RunState, actor: string): NewEvent<'RunStopped'>[] =>
  stopWith(state, { reason: 'cancelled', message: `Cancelled by ${actor}.` });

export function retry(state: RunState, chosen?: number[]): NewEvent<'RunReopened'>[] {
  // A comparison counts first verdicts. While it is open, it needs those that it lacks, and then its further rounds.
  const isOpen = Boolean(state.verdict) && (state.verdict === 'inconclusive' || state.counts.unresolved > 0);
  const isWanted = ({ outcome }: Progress) => (isOpen ? outcome === 'unresolved' : outcome !== 'passed');
  const indexes = select(state, chosen, (progress) => Boolean(chosen) || isWanted(progress));
  if (!indexes.length && !isOpen)
    throw new Refusal('invalid', 'There is nothing to retry: no conversation failed or is unresolved.');
  const isRescored = (index: number) =>
    attemptsThatCount(progressOf(state, index).attempts).some(({ isJudgedOtherwise }) => isJudgedOtherwise);
  const rescored = indexes.find(isRescored);
  const others = indexes.filter((index) => !isRescored(index));
  // Unless it was named, such a conversation keeps its outcome and does not hold up the rest.
  if (rescored !== undefined && (chosen || !others.length)) {
    throw new Refusal(
      'conflict',
      `Conversation ${rescored} was rescored with other criteria or another judge, but a retry is judged by the run's own. Start a new run.`,
    );
  }
  return reopen({ kind: 'retry', indexes: others });
}

export function rescore(
  state: RunState,
  chosen: number[] | undefined,
  how: Omit<Extract<Rework, { kind: 'rescore' }>, 'kind' | 'indexes'>,
) {
  if (chosen && state.run.kind === 'comparison') {
    throw new Refusal('invalid', 'A comparison is rescored as a whole, so that both sides are judged alike.');
  }
  const indexes = select(state, chosen, ({ attempts }) => Boolean(attempts.at(-1)?.sealed.evaluation));
  if (!indexes.length) throw new Refusal('invalid', 'There is nothing to rescore: no such conversation was evaluated.');
  return reopen({ kind: 'rescore', indexes, ...how });
}

const reopen = (rework: Rework): NewEvent<'RunReopened'>[] => [{ type: 'RunReopened', data: { rework } }];

function select(state: RunState, chosen: number[] | undefined, fits: (progress: Progress) => boolean): number[] {
  if (!state.finished)
    throw new Refusal('run_unfinished', 'The run has not finished. Wait for it, resume it or cancel it first.');
  const { total } = state.run;
  const stray = chosen?.find((index) => index >= total);
  if (stray !== undefined)
    throw new Refusal('invalid', `The run has no conversation ${stray}; it has 0 to ${total - 1}.`);
  const indexes = chosen ? new Set(chosen) : Array(total).keys();
  return [...indexes].filter((index) => fits(progressOf(state, index)));
}

/** The conversations that have not passed, or not yet. */
export const notPassed = (state: RunState): number[] =>
  [...Array(state.run.total).keys()].filter((index) => progressOf(state, index).outcome !== 'passed');
