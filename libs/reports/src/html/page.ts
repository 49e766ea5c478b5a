import type { Outcome } from '@greenroom/contracts';
import { changeTitleOf, comparisonWording } from '@greenroom/wording';
import { caveatsOf, figuresOf, headingOf, provenanceOf } from '../contents.ts';
import { markup } from '../markup.ts';
import type { ReportSource } from '../source.ts';
import { conversationHtml } from './conversation.ts';
import { STYLES } from './styles.ts';

/** The page runs no script and loads nothing. */
export const HTML_POLICY = "default-src 'none'; style-src 'unsafe-inline'";

const SECTIONS: [Outcome, string][] = [
  ['failed', 'Failed'],
  ['unresolved', 'Unresolved'],
  ['passed', 'Passed'],
];

/** Every conversation with its verdicts and transcript, failures first. */
export async function* htmlReport(source: ReportSource): AsyncGenerator<string> {
  const { run, comparison } = source;
  const { interval, sections = [], notes = caveatsOf(run) } = comparison ? comparisonWording(comparison) : {};
  const changed = sections.map(({ title, scenarios }) => `${title}: ${scenarios.map(changeTitleOf).join(', ')}.`);
  yield markup`<!doctype html>
<html lang="en"><head><meta charset="utf-8"><meta name="viewport" content="width=device-width, initial-scale=1">
<meta http-equiv="Content-Security-Policy" content="${HTML_POLICY}">
<title>${headingOf(run)}</title><style>${STYLES}</style></head><body>
<h1 class="${run.outcome}">${headingOf(run)}</h1>
<dl>${figuresOf(run).map(([name, figure]) => markup`<div><dt>${name}</dt><dd>${figure}</dd></div>`)}</dl>
${[interval, ...changed].map((line) => line && markup`<p>${line}</p>`)}${notes.map((caveat) => markup`<p class="notice">${caveat}</p>`)}\n`
    .source;

  let shown = 0;
  for (const [outcome, heading] of SECTIONS) {
    if (!run.counts[outcome]) continue;
    yield markup`<h2>${heading} <small>${run.counts[outcome]}</small></h2>\n`.source;
    for await (const page of source.pages(outcome)) {
      yield markup`${page.map((conversation) => conversationHtml(conversation, run, shown++ === 0))}`.source;
    }
  }
  yield markup`<footer>${provenanceOf(run)}</footer></body></html>\n`.source;
}
