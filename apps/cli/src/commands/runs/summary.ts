import { body, type Greenroom, type Schemas } from '@greenroom/sdk';
import {
  adviceOf,
  blameOf,
  counted,
  decidingAttempt,
  firstOutcomeNote,
  MARKS,
  missedPointInWords,
  missedPointOf,
  resultOf,
  retryBlocker,
  sandboxNote,
  spendOf,
  standsApartFromFault,
  tally,
} from '@greenroom/wording';
import { startArgument, TEST_RUNNER_LABEL, type StartFlags } from '../../agent-server/playing.ts';
import { comparisonText } from '../comparing/comparison-text.ts';
import { fetchComparison } from '../comparing/report-comparison.ts';
import { dim, mark, noticesOf, oneLine, titleOf } from './terminal.ts';

const SHOWN_PER_OUTCOME = 10;
const SHOWN_CRITERIA = 5;
/** Long enough for a provider's error message and the advice that follows it. */
const FAULT_LENGTH = 1000;
const NOT_PASSED = ['failed', 'unresolved'] as const;

export async function printSummary(client: Greenroom, run: Schemas['Run'], flags: StartFlags = {}): Promise<void> {
  if (run.verdict) return console.log(comparisonText(await fetchComparison(client, run), run));
  const shown: Schemas['Conversation'][] = [];
  for (const outcome of NOT_PASSED.filter((one) => run.counts[one])) {
    const params = { path: { runId: run.id }, query: { outcome, limit: SHOWN_PER_OUTCOME } };
    shown.push(...(await body(client.GET('/v1/runs/{runId}/conversations', { params }))).items);
  }
  console.log([summaryOf(run, shown), ...nextSteps(run, shown, flags)].join('\n'));
}

/** What did not pass and why, and the totals. */
export function summaryOf(run: Schemas['Run'], shown: Schemas['Conversation'][]): string {
  const lines = NOT_PASSED.flatMap((outcome) => {
    const items = shown.filter((conversation) => conversation.outcome === outcome);
    const more = run.counts[outcome] - items.length;
    return [
      ...items.flatMap((conversation) => ['', ...explain(conversation)]),
      ...(more > 0 ? ['', dim(`… and ${more} more ${outcome}`)] : []),
    ];
  });
  return [...lines, '', ...totals(run)].join('\n');
}

function explain(conversation: Schemas['Conversation']): string[] {
  const result = decidingAttempt(conversation)?.result;
  const notes = [result?.endReason === 'max_turns' && MARKS.outOfTurns, blameOf(result?.analysis)].filter(Boolean);
  const beside = notes.length ? ` (${notes.join('; ')})` : '';
  const title = `${mark(conversation.outcome)} ${titleOf(conversation)}${beside} ${dim(`#${conversation.index}`)}`;
  if (!result) return [title, '    Not run.'];

  const { fault, unmet, analysis } = result;
  // After a fault most criteria are unresolved because of it, so show the fault once instead of each of them.
  const shown = unmet.filter((verdict) => !fault || standsApartFromFault(verdict)).slice(0, SHOWN_CRITERIA);
  const missed = missedPointInWords(missedPointOf(result));
  return [
    title,
    ...(fault ? [`    ${oneLine(`${fault.source}: ${fault.message}`, FAULT_LENGTH)}`] : []),
    ...shown.flatMap(({ outcome, label, reasoning }) => [
      `    ${mark(outcome)} ${oneLine(label)}`,
      `      ${dim(oneLine(reasoning, 300))}`,
    ]),
    ...(missed ? [`    ${missed}`] : []),
    ...(analysis ? [`    ${oneLine(adviceOf(analysis), 340)}`] : []),
  ];
}

function totals(run: Schemas['Run']): string[] {
  const { counts, passedAfterRecovery: recovered, outcome } = run;
  return [
    `${mark(outcome)} Run ${run.number} of ${oneLine(run.suiteName)}: ${run.verdict ? `${resultOf(run)}. In all, ` : ''}${tally(counts)}, of ${counted(run.total, 'conversation')}`,
    recovered && `${run.passedFirstTime} passed first time, ${recovered} after recovery.`,
    firstOutcomeNote(run),
    sandboxNote(run),
    run.stop && `Stopped early: ${oneLine(run.stop.message, FAULT_LENGTH)}`,
    ...noticesOf(run),
    dim(`${spendOf(run.spend)} Run id: ${run.id}`),
  ].filter((line) => typeof line === 'string');
}

function nextSteps(run: Schemas['Run'], shown: Schemas['Conversation'][], flags: StartFlags): string[] {
  const { id, status, kind, signer } = run;
  if (status === 'running') return ['', `It has not finished. Carry on:  greenroom resume ${id}`];
  if (!shown[0]) return [];
  const read = `Read a conversation:  greenroom show ${id} ${shown[0].index}`;
  const isPlayable = !signer && kind !== 'fork' && !run.labels[TEST_RUNNER_LABEL];
  return ['', read, ...(isPlayable ? remedies(run, shown, flags) : [])];
}

function remedies(run: Schemas['Run'], shown: Schemas['Conversation'][], flags: StartFlags): string[] {
  const fix = 'After a fix:          greenroom run FILE --last-failed';
  const retry = `Try them again:       greenroom retry ${run.id}${startArgument(flags)}`;
  if (run.counts.failed) return [fix];
  const blockers = shown.map((one) => retryBlocker(decidingAttempt(one)?.result, run, shown));
  if (blockers.includes('budget')) return ['With more budget:     greenroom run FILE --last-failed'];
  const retryable = shown.filter((_, place) => !blockers[place]).map(({ index }) => index);
  if (retryable.length === shown.length) return [retry];
  return retryable.length ? [fix, `${retry} ${retryable.join(' ')}`] : [fix];
}
