import { csvReport } from './csv.ts';
import { htmlReport } from './html/page.ts';
import { jsonReport } from './json.ts';
import { junitReport } from './junit.ts';
import { markdownReport } from './markdown.ts';
import type { Writer } from './source.ts';

export const FORMATS = {
  json: { name: 'JSON', mediaType: 'application/json', write: jsonReport },
  junit: { name: 'JUnit XML', mediaType: 'application/xml', write: junitReport },
  markdown: { name: 'Markdown, for a pull request', mediaType: 'text/markdown', write: markdownReport },
  csv: { name: 'CSV', mediaType: 'text/csv', write: csvReport },
  html: { name: 'one HTML file', mediaType: 'text/html', write: htmlReport },
} satisfies Record<string, { name: string; mediaType: string; write: Writer }>;

export type ReportFormat = keyof typeof FORMATS;
export const REPORT_FORMATS = Object.keys(FORMATS) as ReportFormat[];
