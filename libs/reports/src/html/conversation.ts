import type { AttemptReport, ConversationReport, Run, Step, Verdict } from '@greenroom/contracts';
import type { EarlierMessage } from '@greenroom/definitions';
import { changesInWords } from '@greenroom/json';
import { wordsOf } from '@greenroom/scoring';
import {
  adviceOf,
  duration,
  END_REASONS,
  gapInWords,
  joined,
  MARKS,
  notableGapsIn,
  missedPointIn,
  missedPointInWords,
  NOT_RUN,
  outcomeInWords,
  outOfTen,
  reviewInWords,
  titleOf,
} from '@greenroom/wording';
import { faultOf, marksOf } from '../contents.ts';
import { markup, type Markup } from '../markup.ts';
import { customerStepsIn, quotesOf, type ShownQuote } from '../quotes.ts';

const ICONS = { passed: '✓', failed: '✗', unresolved: '?', not_applicable: '–' };

const anchorOf = (attempt: AttemptReport, step: number) => `step-${attempt.id}-${step}`;

export function conversationHtml(conversation: ConversationReport, run: Run, isOpen: boolean): Markup {
  const { outcome = 'unresolved', score, attempts } = conversation;
  const notes = joined(score !== undefined && `score ${outOfTen(score)}`, ...marksOf(conversation));
  return markup`<details${isOpen && ' open'}><summary><b class="${outcome}">${ICONS[outcome]}</b> ${titleOf(conversation, run)} <small>${notes}</small></summary>
${attempts.length ? attempts.map(attemptHtml).reverse() : markup`<p>${NOT_RUN}</p>`}</details>\n`;
}

function attemptHtml(attempt: AttemptReport, index: number): Markup {
  const { outcome, endReason, durationMs, analysis, criteria, transcript } = attempt;
  const facts = joined(endReason && END_REASONS[endReason], durationMs !== undefined && duration(durationMs));
  const notices = [
    faultOf(attempt),
    ...notableGapsIn(attempt).map(gapInWords),
    missedPointInWords(missedPointIn(criteria)),
    analysis && adviceOf(analysis),
  ].filter(Boolean);
  return markup`<h3>Attempt ${index + 1}: ${outcome ?? 'under way'} <small>${facts}</small></h3>
${notices.map((notice) => markup`<p class="notice">${notice}</p>`)}<div class="attempt">
<ul>${criteria.map((verdict) => verdictHtml(verdict, attempt))}</ul>
<ol>${(attempt.history ?? []).map(givenHtml)}${transcript.map((step) => stepHtml(step, attempt))}</ol></div>\n`;
}

function verdictHtml(verdict: Verdict, attempt: AttemptReport): Markup {
  const { outcome, label, score, required, reasoning, review } = verdict;
  const quotes = quotesOf(verdict, customerStepsIn(attempt.transcript));
  const notes = [
    outcomeInWords(outcome),
    score !== undefined && outOfTen(score),
    !required && 'feedback only',
    review && `${outcomeInWords(review.original.outcome)} before review`,
  ];
  return markup`<li><b class="${outcome}">${ICONS[outcome]}</b> <b>${label}</b> <small>${joined(...notes)}</small><p>${reasoning}</p>${review && markup`<p>${reviewInWords(review)}</p>`}${
    quotes.length ? quotes.map((quote) => quoteHtml(quote, attempt)) : markup`<small>No quote.</small>`
  }</li>`;
}

function quoteHtml({ quote, step, place }: ShownQuote, attempt: AttemptReport): Markup {
  const origin =
    step === undefined ? markup`<small>${place}</small>` : markup`<a href="#${anchorOf(attempt, step)}">${place}</a>`;
  return markup`<blockquote>${quote} ${origin}</blockquote>`;
}

function givenHtml({ customer, agent }: EarlierMessage): Markup {
  const role = customer ? 'customer' : 'agent';
  return markup`<li class="${role}"><small>${role} · given, not evidence</small><p>${customer ?? agent}</p></li>`;
}

function stepHtml(step: Step, attempt: AttemptReport): Markup {
  const origin = step.call && ` · ${step.call.origin === 'observed' ? MARKS.reallyRun : step.call.origin}`;
  return markup`<li id="${anchorOf(attempt, step.step)}" class="${step.role}"><small>${step.step} · ${step.role}${origin}${step.late && ` · ${MARKS.lateStep}`}</small><p>${wordsOf(step)}</p>${step.changes && markup`<p><code>${changesInWords(step.changes).join('\n')}</code></p>`}</li>`;
}
