// What every report format includes, as plain text. Each format escapes it in its own way.
import type { AttemptReport, ConversationReport, Run, Verdict } from '@greenroom/contracts';
import { decidingVerdicts } from '@greenroom/scoring';
import {
  agentVersion,
  blameOf,
  capitalised,
  COMPARISON_VERDICTS,
  criterionTitleOf,
  decidingAttempt,
  faultTitle,
  firstOutcomeNote,
  gapInWords,
  judgesOf,
  MARKS,
  missedPointIn,
  missedPointInWords,
  NOT_RUN,
  notableGapsIn,
  percent,
  sandboxNote,
  spendOf,
  standsApartFromFault,
} from '@greenroom/wording';
import { customerStepsIn, keyQuotesOf, type ShownQuote } from './quotes.ts';

export const headingOf = ({ suiteName, number, outcome, verdict }: Run): string =>
  `${suiteName}, run ${number}: ${verdict ? COMPARISON_VERDICTS[verdict] : (outcome ?? 'not finished')}`;

export function versionOf({ versions }: Run, side: number): string {
  const { name = '', number, revision } = versions[side] ?? {};
  return agentVersion(name, number, revision);
}

const passRateOf = ({ counts, total }: Run): string =>
  `${percent(counts.passed, total)} of ${total} (${counts.unresolved} unresolved)`;

export const figuresOf = (run: Run): [name: string, figure: string | number][] =>
  run.changes
    ? Object.entries(run.changes).map(([change, count]) => [`${capitalised(change)} scenarios`, count])
    : [
        ['Pass rate', passRateOf(run)],
        ['Passed first time', run.passedFirstTime],
        ['Passed after recovery', run.passedAfterRecovery],
        ['Failed', run.counts.failed],
        ['Unresolved', run.counts.unresolved],
      ];

/** What a reader must know before trusting the figures. */
export function caveatsOf(run: Run): string[] {
  const { status, stop, notices } = run;
  return [
    status !== 'finished' && 'The run has not finished, so these results are partial.',
    stop && `Stopped early: ${stop.message}`,
    firstOutcomeNote(run),
    sandboxNote(run),
    ...notices,
  ].filter((caveat) => typeof caveat === 'string');
}

export function provenanceOf(run: Run): string {
  const facts = [
    `Agent: ${run.versions.map((_, side) => versionOf(run, side)).join(' and ')}`,
    run.customerModel && `Customer: ${run.customerModel}`,
    run.judgeModel && `Judge: ${judgesOf(run)}`,
    ...Object.entries(run.labels).map(([name, value]) => `${name}: ${value}`),
  ];
  return `${facts.filter(Boolean).join('. ')}. ${spendOf(run.spend)} Run ${run.id}, started ${run.startedAt}.`;
}

/** The short notes shown beside a conversation's outcome. */
export function marksOf(conversation: ConversationReport): string[] {
  const { recovered, outcome, firstOutcome } = conversation;
  const deciding = decidingAttempt(conversation);
  return [
    blameOf(deciding?.analysis),
    recovered && MARKS.recovered,
    firstOutcome !== outcome && `${firstOutcome} at first`,
    deciding?.endReason === 'max_turns' && MARKS.outOfTurns,
    deciding?.rejectedToolCall && MARKS.rejectedToolCall,
    deciding?.rescoreFault && MARKS.rescoreFailed,
  ].filter((mark) => typeof mark === 'string');
}

/** The criteria that kept an attempt from passing, failures first. A fault explains most unresolved ones by itself. */
export function unmetIn({ criteria, fault }: AttemptReport): Verdict[] {
  const {
    failed = [],
    not_applicable = [],
    unresolved = [],
  } = Object.groupBy(decidingVerdicts(criteria), ({ outcome }) => outcome);
  return [...failed, ...not_applicable, ...(fault ? unresolved.filter(standsApartFromFault) : unresolved)];
}

export const notApplicableIn = (attempt?: AttemptReport): Verdict[] =>
  attempt?.criteria.filter(({ outcome }) => outcome === 'not_applicable') ?? [];

export function unmetQuotesIn(attempt: AttemptReport): ShownQuote[] {
  const customerSteps = customerStepsIn(attempt.transcript);
  return unmetIn(attempt).flatMap((verdict) => keyQuotesOf(verdict, customerSteps));
}

export const faultOf = ({ fault }: AttemptReport): string | undefined =>
  fault && `${faultTitle(fault)}: ${fault.message}`;

/** Why a conversation did not pass, one reason a line. */
export function reasonsOf(conversation: ConversationReport): string[] {
  const deciding = decidingAttempt(conversation);
  if (!deciding) return [NOT_RUN];
  const unmet = unmetIn(deciding).map((verdict) => `${criterionTitleOf(verdict)}: ${verdict.reasoning}`);
  // A gap that left a criterion unresolved is that criterion's reasoning already.
  const gaps = notableGapsIn(deciding).filter(({ message }) => !unmet.some((reason) => reason.includes(message)));
  return [
    ...unmet,
    faultOf(deciding),
    ...gaps.map(gapInWords),
    missedPointInWords(missedPointIn(deciding.criteria)),
  ].filter((reason) => reason !== undefined);
}
