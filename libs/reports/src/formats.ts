import type { Comparison, Run } from '@greenroom/contracts';
import { comparisonJunit } from './comparison-junit.ts';
import { comparisonMarkdown } from './comparison-markdown.ts';
import { csvReport } from './csv.ts';
import { htmlReport } from './html/page.ts';
import { jsonReport } from './json.ts';
import { junitReport } from './junit.ts';
import { markdownReport } from './markdown.ts';
import type { Writer } from './source.ts';

/** A format that stands for a gate must not list a comparison's conversations: known failures would turn it red. */
const unlessCompared = (ofRun: Writer, ofComparison: (comparison: Comparison, run: Run) => string): Writer =>
  async function* (source) {
    if (source.comparison) yield ofComparison(source.comparison, source.run);
    else yield* ofRun(source);
  };

export const FORMATS = {
  json: { name: 'JSON', mediaType: 'application/json', write: jsonReport },
  junit: { name: 'JUnit XML', mediaType: 'application/xml', write: unlessCompared(junitReport, comparisonJunit) },
  markdown: {
    name: 'Markdown, for a pull request',
    mediaType: 'text/markdown',
    write: unlessCompared(markdownReport, comparisonMarkdown),
  },
  csv: { name: 'CSV', mediaType: 'text/csv', write: csvReport },
  html: { name: 'one HTML file', mediaType: 'text/html', write: htmlReport },
} satisfies Record<string, { name: string; mediaType: string; write: Writer }>;

export type ReportFormat = keyof typeof FORMATS;
export const REPORT_FORMATS = Object.keys(FORMATS) as ReportFormat[];
