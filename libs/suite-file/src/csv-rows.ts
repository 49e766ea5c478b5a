import { parse } from 'csv-parse/sync';

export const SEPARATORS = [',', ';', '\t', '|'];
export const ROWS_ABOVE_HEADER = 100;

export type CsvRow = { line: number; cells: string[] };

/** Detects an unclosed quote. The lenient parser accepts one, and reads the following rows into the same cell. */
const swallowsRows = (cell: string, raw: string) => cell.includes('\n') && !raw.includes(cell.replaceAll('"', '""'));

/** The rows that hold something, up to any broken quoting. */
export function rowsOf(text: string, delimiter: string, most: number): { rows: CsvRow[]; brokenAt?: number } {
  const rows: CsvRow[] = [];
  let line = 1;
  const keep = (parsed: unknown, { lines }: { lines: number }) => {
    // The library's types leave out what its `raw` option does to a record.
    const { record, raw } = parsed as { record: string[]; raw: string };
    if (record.some((cell) => swallowsRows(cell, raw))) throw new SyntaxError();
    const cells = record.map((cell) => cell.trim());
    if (cells.some(Boolean) && rows.push({ line, cells }) >= most) throw new RangeError();
    line = lines + 1;
    return null;
  };
  try {
    parse(text, {
      delimiter,
      relax_column_count: true,
      relax_quotes: true,
      ltrim: delimiter !== '\t',
      raw: true,
      on_record: keep,
    });
  } catch (error) {
    if (!(error instanceof RangeError)) return { rows, brokenAt: line };
  }
  return { rows };
}
