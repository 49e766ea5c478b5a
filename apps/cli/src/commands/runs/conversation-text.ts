import { changesInWords } from '@greenroom/json';
import { customerStepsIn, printable, quotesOf } from '@greenroom/reports';
import type { Schemas } from '@greenroom/sdk';
import {
  adviceOf,
  blameOf,
  decidingAttempt,
  duration,
  END_REASONS,
  gapInWords,
  MARKS,
  messageInWords,
  notableGapsIn,
  missedPointIn,
  missedPointInWords,
  outOfTen,
  reviewInWords,
} from '@greenroom/wording';
import { dim, mark, oneLine, titleOf } from './terminal.ts';

const GUTTER = 14;
// Lines start with a bar because a CI runner would execute text such as `::error::` that follows only spaces.
const NEXT_LINE = `\n${'│ '.padStart(GUTTER)}`;

/** A conversation for the terminal: each attempt's transcript, and then its verdicts. */
export function conversationText(conversation: Schemas['ConversationReport']): string {
  const attempts = conversation.attempts.flatMap((attempt) => ['', ...attemptLines(attempt)]);
  const blame = blameOf(decidingAttempt(conversation)?.analysis);
  return [
    `${mark(conversation.outcome)} ${titleOf(conversation)}${blame ? ` (${blame})` : ''}`,
    ...(attempts.length ? attempts : ['Not run.']),
  ].join('\n');
}

export function attemptLines(attempt: Schemas['AttemptReport']): string[] {
  const { id, outcome, score, endReason, durationMs, fault, analysis, rejectedToolCall } = attempt;
  const facts = [
    outcome ?? 'under way',
    blameOf(analysis),
    score !== undefined && `score ${outOfTen(score)}`,
    endReason && END_REASONS[endReason],
    durationMs !== undefined && duration(durationMs),
    rejectedToolCall && MARKS.rejectedToolCall,
    attempt.rescoreFault && MARKS.rescoreFailed,
  ];
  const customerSteps = customerStepsIn(attempt.transcript);
  const missedPoint = missedPointInWords(missedPointIn(attempt.criteria));
  return [
    `Attempt ${id}: ${facts.filter(Boolean).join(', ')}`,
    ...(attempt.history ?? []).map(givenLine),
    ...attempt.transcript.map(stepLine),
    '',
    ...(fault ? [`  ${oneLine(`${fault.source}: ${fault.message}`, 1000)}`] : []),
    ...notableGapsIn(attempt).map((gap) => `  ${oneLine(gapInWords(gap), 1000)}`),
    ...attempt.criteria.flatMap((verdict) => verdictLines(verdict, customerSteps)),
    ...(missedPoint ? [`  ${missedPoint}`] : []),
    ...(analysis ? [`  ${oneLine(adviceOf(analysis), 1000)}`] : []),
  ];
}

const givenLine = ({ customer, agent }: Schemas['EarlierMessage']): string =>
  dim(
    `  - ${customer ? 'customer' : 'agent'}`.padEnd(GUTTER) +
      `${oneLine(customer ?? agent!, 1000)} (given, not evidence)`,
  );

export function stepLine({ step, role, call, late, changes = [], ...message }: Schemas['Step']): string {
  const said = call ? oneLine(callText(call), 600) : printable(messageInWords(message)).replaceAll('\n', NEXT_LINE);
  const line =
    dim(`${String(step).padStart(3)} ${role}`.padEnd(GUTTER)) + said + (late ? dim(` (${MARKS.lateStep})`) : '');
  return [line, ...changesInWords(changes).map((change) => oneLine(change, 1000))].join(NEXT_LINE);
}

function callText({ name, input, rawInput, output, error, origin }: Schemas['ToolCall']): string {
  const answer = error === undefined ? (JSON.stringify(output) ?? '') : `error: ${error}`;
  const source = origin === 'saved' ? '' : `[${origin === 'observed' ? MARKS.reallyRun : origin}] `;
  return `${name}(${rawInput ?? JSON.stringify(input) ?? ''}) → ${source}${answer}`;
}

function verdictLines(verdict: Schemas['Verdict'], customerSteps: number[]): string[] {
  const { id, outcome, label, required, shared, score, reasoning, review } = verdict;
  const notes = [oneLine(id), score !== undefined && outOfTen(score), shared && 'shared', !required && 'feedback only']
    .filter(Boolean)
    .join(', ');
  return [
    `  ${mark(outcome)} ${oneLine(label, 400)} ${dim(notes)}`,
    `    ${oneLine(reasoning, 1000)}`,
    ...(review ? [`    ${oneLine(reviewInWords(review), 1000)}`] : []),
    ...quotesOf(verdict, customerSteps).map(({ quote, place }) => dim(`    "${oneLine(quote)}" (${place})`)),
  ];
}
