// A table of cases: one scenario for each row, with `{{case.x}}` filled in from it.
import { hash } from 'node:crypto';
import { chooseFrom, type Problem } from '@greenroom/errors';
import { asText, isObject, placeholdersIn, valuesAt, type Json, type JsonObject } from '@greenroom/json';
import type { Filling, LookUp } from './fill.ts';
import { LONGEST_SLUG, slug } from './ids.ts';

/** A value that was typed without quotes. `89.50` is a number as a tool's input, and reads as 89.50 in a text. */
export class Cell {
  constructor(
    readonly text: string,
    /** Nothing if it is unclear which number it is, as with `1,500` or `n/a`. */
    readonly value?: Json,
  ) {}
}

export type Row = Record<string, Json | Cell>;

const PREFIX = 'case.';
const LONGEST_LABEL = 200;
const PLAIN_WORDS = /^[\p{L}\p{M}\p{N}]+(?:[ _-][\p{L}\p{M}\p{N}]+)*$/u;

export const isColumn = (name: string): boolean => name.startsWith(PREFIX);

/** The columns that these parts of a suite name. */
export const columnsIn = (...parts: unknown[]): string[] =>
  [...new Set(placeholdersIn(JSON.stringify(parts)))].filter(isColumn).map((name) => name.slice(PREFIX.length));

/** A column's name may hold a dot itself. Otherwise that leads into its value. */
const cellOf = (row: Row, column: string) =>
  Object.hasOwn(row, column) ? row[column] : valuesAt(row as JsonObject, column)[0];

const textOf = (cell: Json | Cell | undefined) => (cell instanceof Cell ? cell.text : asText(cell ?? ''));

export function lookUpIn(row: Row, report: (problem: Problem) => void): LookUp {
  return (name, path, isTyped): Filling | undefined => {
    if (!isColumn(name)) return undefined;
    const column = name.slice(PREFIX.length);
    const cell = cellOf(row, column);
    const mistake = (message: string): undefined => {
      report({ code: 'invalid_value', path: [...path], message });
    };
    if (cell === undefined) return mistake(`The case has no \`${column}\`. ${chooseFrom(Object.keys(row), column)}`);
    if (cell === null && !isTyped) return mistake(`\`${column}\` is empty. Fill it in, or write \`''\` for no text.`);
    if (!(cell instanceof Cell)) return { value: cell, mayBePattern: true };
    // A customer reads facts out, so `1.10` must not become 1.1.
    const value =
      !isTyped || (path[0] === 'facts' && JSON.stringify(cell.value) !== cell.text) ? cell.text : cell.value;
    if (value !== undefined) return { value, text: cell.text, mayBePattern: true };
    return mistake(
      `Write ${cell.text ? `\`${cell.text}\`` : 'the empty cell'} as a plain number, such as 1500.5, or head its column \`${column}:text\`.`,
    );
  };
}

/**
 * The id and name of a row's scenario. Results are kept by id, so it follows from the row's own values alone: adding,
 * removing or moving other rows never changes it.
 */
export function identityOf(written: JsonObject, filled: JsonObject, row: Row): { id?: Json; name?: Json } {
  const { id, name } = filled;
  if (typeof name !== 'string') return { id, name };
  const [inId, inName] = [columnsIn(written.id), columnsIn(written.name)];
  const values = (inName.length ? inName : inId.length ? inId : Object.keys(row).sort()).map((column) =>
    textOf(cellOf(row, column)),
  );
  const fullName = inName.length ? name : `${name} (${values.join(', ').slice(0, LONGEST_LABEL).toWellFormed()})`;
  if (inId.length || (id != null && typeof id !== 'string')) return { id, name: fullName };

  const words = id == null && inName.length ? name : [id == null ? name : [], values].flat().join(' ');
  // A slug drops signs and is cut short, so it would be the same for `-5` and `5`.
  const isFaithful = words.length <= LONGEST_SLUG && values.every((value) => PLAIN_WORDS.test(value));
  const mark = !isFaithful && hash('sha256', JSON.stringify([words, values])).slice(0, 8);
  return { id: [id, slug(words), mark].filter(Boolean).join('-'), name: fullName };
}

export const isRow = (value: unknown): value is Row => isObject(value) && Object.keys(value).length > 0;
