import { MAX_SCENARIOS } from '@greenroom/definitions';
import { closest, Refusal } from '@greenroom/errors';
import { ROWS_ABOVE_HEADER, rowsOf, SEPARATORS, type CsvRow as Row } from '../csv-rows.ts';
import type { Converted, Notes } from './converted.ts';

const COLUMNS = {
  id: /^(scenario)?id$/,
  name: /^(name|scenario(name)?|title)$/,
  group: /^group$/,
  persona: /^persona$/,
  objective: /^(objective|goal)$/,
  language: /^lang(uage)?$/,
  maxTurns: /^(max(imum)?)?turns$/,
  channels: /^channels?$/,
  criteria: /^(success)?criteri(a|on)\d*$/,
};
type Column = keyof typeof COLUMNS;

function columnOf(heading: string): Column | undefined {
  const bare = heading.toLowerCase().replace(/[^\p{L}\d]/gu, '');
  return (Object.keys(COLUMNS) as Column[]).find((column) => COLUMNS[column].test(bare));
}

const isHeader = ({ cells }: Row) =>
  ['name', 'objective'].every((column) => cells.some((cell) => columnOf(cell) === column));

const BULLET = /^([-*•]|\d+[.)])\s+/;
const items = (cell: string, separator: RegExp) =>
  cell
    .split(separator)
    .map((item) => item.trim().replace(BULLET, ''))
    .filter(Boolean);

function scenarioOf(columns: (Column | undefined)[], { cells }: Row) {
  const cell = (column: Column) => cells[columns.indexOf(column)] || undefined;
  const [turns, channels] = [cell('maxTurns'), cell('channels')];
  const criteria = cells.flatMap((text, index) => (columns[index] === 'criteria' ? items(text, /[\n|]/) : []));
  return {
    id: cell('id'),
    name: cell('name'),
    group: cell('group'),
    persona: cell('persona'),
    language: cell('language'),
    objective: cell('objective'),
    maxTurns: turns && /^\d+([.,]00?)?$/.test(turns) ? Number.parseInt(turns) : turns,
    channels: channels && items(channels.toLowerCase().replaceAll('e-mail', 'email'), /[\s,;|/+&]|\band\b/),
    criteria: criteria.length ? criteria : undefined,
  };
}

export function fromCsv(file: string, text: string, notes: Notes): Converted {
  const refusal = (line: number, message: string) => new Refusal('invalid', `${file}:${line}: ${message}`);
  const separator = SEPARATORS.find((candidate) => rowsOf(text, candidate, ROWS_ABOVE_HEADER).rows.some(isHeader));
  if (!separator) {
    throw refusal(
      1,
      'No header row was found. It needs the columns `name` and `objective`, and may have `persona`, `language`, `max turns`, `criteria`, `group`, `channels` and `id`.',
    );
  }
  const { rows, brokenAt } = rowsOf(text, separator, ROWS_ABOVE_HEADER + MAX_SCENARIOS + 1);
  if (brokenAt) throw refusal(brokenAt, 'A quote opens here and is never closed.');

  const header = rows.find(isHeader)!;
  const columns = header.cells.map(columnOf);
  for (const [index, heading] of header.cells.entries()) {
    const column = columns[index];
    const meant =
      column ??
      closest(
        Object.keys(COLUMNS).filter((name) => !columns.includes(name as Column)),
        heading,
      );
    if (!column && meant)
      throw refusal(header.line, `The column \`${heading}\` is unknown. Did you mean \`${meant}\`?`);
    if (!column && heading) notes.add(`The column \`${heading}\` was left out.`);
    if (column && column !== 'criteria' && columns.indexOf(column) < index)
      throw refusal(header.line, `Two columns give \`${column}\`. Remove one.`);
  }

  const body = rows.filter((row) => row.line > header.line && !isHeader(row));
  const overfull = body.find(({ cells }) => cells.slice(header.cells.findLastIndex(Boolean) + 1).some(Boolean));
  if (overfull)
    throw refusal(
      overfull.line,
      `This row has more cells than the header. Put text that holds \`${separator}\` in quotes.`,
    );
  const unheaded = body.find(({ cells }) => cells.some((cell, index) => cell && !header.cells[index]));
  if (unheaded) notes.add(`A column with no heading was left out. Line ${unheaded.line} has text in it.`);
  const scenarios = body.map((row) => scenarioOf(columns, row));
  for (const { name, criteria } of scenarios) {
    if (criteria?.some((criterion) => criterion.includes(';')))
      notes.add('Text with `;` was kept as one criterion. Separate criteria with `|` or a new line.', name);
  }
  const entryAt = (index: number) => ({ file, source: { value: body[index], lineOf: () => body[index]!.line } });
  return { scenarios: scenarios.map((scenario, index) => ({ scenario, entry: entryAt(index) })) };
}
