import { Cell, MAX_SCENARIOS, type Row } from '@greenroom/definitions';
import { Refusal } from '@greenroom/errors';
import { ROWS_ABOVE_HEADER, rowsOf, SEPARATORS, type CsvRow } from './csv-rows.ts';
import { isOrdinaryNumber } from './typing.ts';

const AS_TEXT = /\s*:\s*text$/i;
/** Such as `1,500`, `89,50` or `1 500`, whose value depends on the spreadsheet's language. */
const LOCAL_NUMBER = /^-?(\d+,\d+|\d{1,3}([ ,.'’\u00a0\u202f]\d{3})+([.,]\d+)?)$/;

const columnOf = (heading: string) => heading.replace(AS_TEXT, '');

/** Among numbers, `$5` or `n/a` must not quietly become text that no tool's input would match. */
function cellOf(text: string, isAmongNumbers: boolean): Row[string] {
  if (/^(true|false)$/i.test(text)) return new Cell(text, /^t/i.test(text));
  if (isOrdinaryNumber(text)) return new Cell(text, Number(text));
  return isAmongNumbers || LOCAL_NUMBER.test(text) ? new Cell(text) : text;
}

/** The separator and the row that give the most of the wanted columns. A title may stand above that row. */
function headerOf(text: string, wanted: string[]): { separator: string; header?: CsvRow } {
  const names = new Set(wanted.map((name) => name.toLowerCase()));
  const candidates = SEPARATORS.flatMap((separator) =>
    rowsOf(text, separator, ROWS_ABOVE_HEADER).rows.map((header) => {
      const found = names.intersection(new Set(header.cells.map((cell) => columnOf(cell).toLowerCase()))).size;
      return { separator, header, found };
    }),
  );
  candidates.sort(
    (a, b) => b.found - a.found || a.header.line - b.header.line || b.header.cells.length - a.header.cells.length,
  );
  return candidates[0] ?? { separator: ',' };
}

/** A CSV file's cases, and the line of each. `wanted` are the columns that the scenario names. */
export function casesFromCsv(file: string, text: string, wanted: string[]): { rows: Row[]; lines: number[] } {
  const refusal = (line: number, message: string) => new Refusal('invalid', `${file}:${line}: ${message}`);
  const { separator, header = { line: 1, cells: [] } } = headerOf(text, wanted);
  const { rows, brokenAt } = rowsOf(text, separator, ROWS_ABOVE_HEADER + MAX_SCENARIOS + 1);
  if (brokenAt) throw refusal(brokenAt, 'A quote opens here and is never closed.');

  const headings = header.cells.map(columnOf);
  const inOtherCase = (heading: string) => wanted.find((name) => name.toLowerCase() === heading.toLowerCase());
  const columns = headings.map((heading) => (wanted.includes(heading) ? heading : (inOtherCase(heading) ?? heading)));
  const twice = columns.find((column, index) => column && columns.indexOf(column) < index);
  if (twice) throw refusal(header.line, `Two columns are headed \`${twice}\`. Rename one.`);

  const body = rows.filter(({ line, cells }) => line > header.line && cells.join('\0') !== header.cells.join('\0'));
  if (!body.length) throw refusal(header.line, 'The table has no cases. Add a row below the header.');
  const width = columns.findLastIndex(Boolean) + 1;
  const overfull = body.find(({ cells }) => cells.slice(width).some(Boolean));
  if (overfull) {
    const advice = `Put text that holds \`${separator}\` in quotes.`;
    throw refusal(overfull.line, `This row has more cells than the header. ${advice}`);
  }

  const isText = header.cells.map((heading) => AS_TEXT.test(heading));
  const hasNumbers = columns.map((_, index) => body.some(({ cells }) => isOrdinaryNumber(cells[index] ?? '')));
  const rowOf = ({ cells }: CsvRow): Row =>
    Object.fromEntries(
      cells.flatMap((cell, index) =>
        columns[index] ? [[columns[index], isText[index] ? cell : cellOf(cell, hasNumbers[index]!)]] : [],
      ),
    );
  return { rows: body.map(rowOf), lines: body.map(({ line }) => line) };
}
