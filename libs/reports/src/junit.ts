import type { ConversationReport, Run, Step } from '@greenroom/contracts';
import { wordsOf } from '@greenroom/scoring';
import { adviceOf, capitalised, criterionTitleOf, decidingAttempt, MARKS, titleOf } from '@greenroom/wording';
import { caveatsOf, figuresOf, marksOf, notApplicableIn, reasonsOf, unmetQuotesIn } from './contents.ts';
import { markup, type Markup } from './markup.ts';
import type { ReportSource } from './source.ts';

const UNFINISHED = markup`<testcase classname="run" name="The run finishes"><error type="unresolved" message="The run has not finished."/></testcase>\n`;

const markOf = ({ call }: Step) => (call?.origin === 'observed' ? ` (${MARKS.reallyRun})` : '');

/** One test case for each conversation. An unresolved one is an error, since CI shows a skipped test as green. */
export async function* junitReport(source: ReportSource): AsyncGenerator<string> {
  const { run } = source;
  const { passed, failed } = run.counts;
  const isUnfinished = run.status !== 'finished';
  const errors = run.counts.unresolved + Number(isUnfinished);
  const seconds = run.durationMs / 1000;
  const totals = markup`name="${run.suiteName}" tests="${passed + failed + errors}" failures="${failed}" errors="${errors}" time="${seconds}"`;
  const caveats = caveatsOf(run);
  const properties = [
    ['Run', run.id],
    ...figuresOf(run),
    ...Object.entries(run.labels),
    ...caveats.map((caveat) => ['Notice', caveat]),
  ].map(([name, value]) => markup`<property name="${name}" value="${value}"/>\n`);

  yield markup`<?xml version="1.0" encoding="UTF-8"?>
<testsuites ${totals}>
<testsuite ${totals} skipped="0" timestamp="${run.startedAt.slice(0, 19)}">
<properties>\n${properties}</properties>\n`.source;
  for await (const page of source.pages()) {
    yield markup`${page.filter(({ outcome }) => outcome).map((conversation) => testCase(conversation, run))}`.source;
  }
  yield markup`${isUnfinished && UNFINISHED}<system-out>${caveats.join('\n')}</system-out>
</testsuite>
</testsuites>\n`.source;
}

function testCase(conversation: ConversationReport, run: Run): Markup {
  const { outcome, scenarioId } = conversation;
  const deciding = decidingAttempt(conversation);
  const tag = outcome === 'failed' ? 'failure' : 'error';
  const reasons = reasonsOf(conversation);
  const quotes = deciding ? unmetQuotesIn(deciding) : [];
  const details = [
    ...reasons,
    ...quotes.map(({ quote, place }) => `${capitalised(place)}: "${quote}"`),
    ...(deciding?.analysis ? [adviceOf(deciding.analysis)] : []),
  ];
  const transcript = outcome === 'passed' ? [] : (deciding?.transcript ?? []);
  const output = [
    ...marksOf(conversation),
    ...notApplicableIn(deciding).map(criterionTitleOf),
    ...transcript.map((step) => `${step.step} ${step.role}${markOf(step)}: ${wordsOf(step)}`),
  ];
  const children = [
    outcome !== 'passed' && markup`<${tag} type="${outcome}" message="${reasons[0]}">${details.join('\n')}</${tag}>`,
    output.length > 0 && markup`<system-out>${output.join('\n')}</system-out>`,
  ];
  const seconds = (deciding?.durationMs ?? 0) / 1000;
  return markup`<testcase classname="${scenarioId}" name="${titleOf(conversation, run)}" time="${seconds}">${children}</testcase>\n`;
}
