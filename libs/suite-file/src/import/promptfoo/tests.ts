// The tests of a promptfoo config, wherever they are written, and each set of their variables.
import { parse } from 'csv-parse/sync';
import { z } from 'zod';
import { Refusal } from '@greenroom/errors';
import { isObject, type Json, type JsonObject } from '@greenroom/json';
import { mapping, parsedAs, type Importing } from '../converted.ts';
import { allParsed, entriesIn, placeOf, type Entry } from '../entries.ts';
import { provider } from './agent.ts';
import { dereferenced, isDataFile, isFileReference, pathOf, referenced, rendered, valueOfFile } from './references.ts';

const MOST_COMBINATIONS = 1000;

export const several = <T extends z.ZodType>(item: T) => z.preprocess((value) => [value ?? []].flat(), z.array(item));

export const test = z.looseObject({
  description: z.coerce.string().nullish(),
  vars: several(z.union([z.string(), mapping])),
  provider: provider.optional(),
  assert: several(mapping),
});
export type Test = z.infer<typeof test>;

/** `contains: Paris`, or `similar(0.8): Hello`. A cell that starts with no assertion's type is compared whole. */
const TYPED_CELL =
  /^((?:not-)?(?:i?contains[\w-]*|is-[\w-]+|equals|regex|starts-with|llm-rubric|grade|g-eval|model-graded-[\w-]+|factuality|similar|javascript|fn|eval|python|file|latency|cost|levenshtein|rouge-n|bleu|perplexity[\w-]*|answer-relevance|context-[\w-]+|classifier|moderation|webhook))(?:\(([\d.]+)\))?(?::([^]*))?$/;

function assertionInCell(cell: string): JsonObject {
  const [, type, threshold, value = ''] = TYPED_CELL.exec(cell) ?? [];
  if (!type) return { type: 'equals', value: cell };
  return {
    type: type === 'grade' ? 'llm-rubric' : type,
    value: value.trim(),
    ...(threshold && { threshold: Number(threshold) }),
  };
}

/** A column is a variable, unless its name starts with two underscores. */
function testsInCsv(file: string, text: string): Entry[] {
  let rows: { record: Record<string, string>; info: { lines: number } }[];
  try {
    rows = parse(text, {
      columns: true,
      info: true,
      relax_quotes: true,
      skip_records_with_empty_values: true,
      skip_empty_lines: true,
    });
  } catch (error) {
    throw new Refusal('invalid', `${file}: ${(error as Error).message}.`);
  }
  return rows.map(({ record, info }, index) => {
    const {
      vars = [],
      expected = [],
      other = [],
    } = Object.groupBy(Object.entries(record), ([column]) => {
      if (/^\s*__expected/.test(column)) return 'expected';
      return column.startsWith('__') ? 'other' : 'vars';
    });
    const value = {
      ...Object.fromEntries(other.filter(([, cell]) => cell).map(([column, cell]) => [column.slice(2), cell])),
      vars: Object.fromEntries(vars),
      assert: expected.filter(([, cell]) => cell.trim()).map(([, cell]) => assertionInCell(cell.trim())),
    };
    return { file, number: index + 1, source: { value, lineOf: () => info.lines } };
  });
}

/** A file may also list bare sets of variables. */
function asTest(entry: Entry): Entry {
  const { value } = entry.source;
  const isTest =
    !isObject(value) || ['vars', 'assert', 'description', 'provider', 'options', '$ref'].some((key) => key in value);
  return isTest ? entry : { ...entry, source: { ...entry.source, value: { vars: value } } };
}

export type FoundTest = { test: Test; entry: Entry };

/** The tests that entries hold or refer to. A file of tests that is missing is refused: its tests would go unrun. */
export async function testsIn(
  entries: Entry[],
  config: Json,
  importing: Importing,
  isNested = false,
): Promise<FoundTest[]> {
  const { files, notes } = importing;
  const found: FoundTest[][] = [];
  for (const entry of entries) {
    const value = dereferenced(entry.source.value as Json, config);
    const reference = isObject(value) ? value.path : value;
    if (typeof reference !== 'string')
      found.push([{ test: parsedAs(entry.file, { ...entry.source, value }, test), entry }]);
    else if (isNested || !isDataFile(reference))
      notes.add('Tests from code, an address or a spreadsheet were left out.', reference);
    else {
      for (const file of await files.list(pathOf(entry.file, reference))) {
        const text = await files.read(file);
        const inner = /\.csv$/i.test(file)
          ? testsInCsv(file, text)
          : allParsed(await entriesIn(file, text)).map(asTest);
        found.push(await testsIn(inner, config, importing, true));
      }
    }
  }
  return found.flat();
}

/** Variables by name, with the files that hold them or their values read in. One that cannot be read is absent. */
export async function varsOf(file: string, given: Test['vars'], importing: Importing): Promise<JsonObject> {
  const vars = new Map<string, Json>();
  for (const one of given) {
    const named = typeof one === 'string' ? await valueOfFile(file, one, importing) : one;
    for (const [name, held] of Object.entries(isObject(named) ? named : {})) {
      const read = async (value: Json) => (isFileReference(value) ? valueOfFile(file, value, importing) : value);
      const isPattern = isFileReference(held) && held.includes('*');
      const matched = isPattern && (await referenced(file, held, importing, (path) => importing.files.list(path)));
      const values = await Array.fromAsync(
        matched || [held].flat(),
        matched ? (path) => valueOfFile('', path as string, importing) : read,
      );
      if (values.includes(undefined)) vars.delete(name);
      else vars.set(name, Array.isArray(held) || matched ? (values as Json[]) : values[0]!);
    }
  }
  return Object.fromEntries(vars);
}

/** promptfoo runs a test once for each text in a variable that is a list of them. A variable may name another. */
export function combinationsOf(vars: JsonObject, entry: Entry): JsonObject[] {
  let combinations: JsonObject[] = [{}];
  for (const [name, held] of Object.entries(vars)) {
    const values = Array.isArray(held) && typeof held[0] === 'string' ? held : [held];
    if (combinations.length * values.length > MOST_COMBINATIONS)
      throw new Refusal(
        'too_large',
        `${placeOf(entry)}: The lists in \`vars\` make over ${MOST_COMBINATIONS} tests. Shorten them.`,
      );
    combinations = combinations.flatMap((before) => values.map((value) => ({ ...before, [name]: value })));
  }
  const filled = (value: Json, others: JsonObject) => (typeof value === 'string' && rendered(value, others)) || value;
  return combinations.map((one) =>
    Object.fromEntries(Object.entries(one).map(([name, value]) => [name, filled(value, one)])),
  );
}
