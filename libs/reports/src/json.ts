import type { ReportSource } from './source.ts';

/** The JSON of a Report, with one conversation a line. */
export async function* jsonReport(source: ReportSource): AsyncGenerator<string> {
  const { run } = source;
  yield `${JSON.stringify({ runId: run.id, ...run }).slice(0, -1)},"conversations":[\n`;
  let separator = '';
  for await (const page of source.pages()) {
    if (!page.length) continue;
    yield separator + page.map((conversation) => JSON.stringify(conversation)).join(',\n');
    separator = ',\n';
  }
  yield '\n]}\n';
}
