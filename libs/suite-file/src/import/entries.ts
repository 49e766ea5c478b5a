import { Refusal } from '@greenroom/errors';
import { isObject, parseExactly, type JsonObject } from '@greenroom/json';
import { parseSource } from '../parse-source.ts';
import type { Source } from '../source.ts';

/** One of the things that a file lists: an item of its array, a line of JSON Lines, or the whole file. */
export interface Entry {
  file: string;
  /** Its place in the array, or its line. */
  number: number;
  source: Source;
  /** Why the line could not be parsed. */
  mistake?: string;
}

export const placeOf = ({ file, source }: Entry): string => `${file}:${source.lineOf([])}`;

/** The items of a list in a document, which still know their lines. */
export function itemsAt(file: string, source: Source, key?: string): Entry[] {
  const [list, path] = key ? [(source.value as Record<string, unknown>)[key], [key]] : [source.value, []];
  return (list as unknown[]).map((value, index) => ({
    file,
    number: index + 1,
    source: { value, lineOf: (within) => source.lineOf([...path, index, ...within]) },
  }));
}

function syntaxErrorIn(text: string): string | undefined {
  try {
    parseExactly(text);
    return undefined;
  } catch (error) {
    // The engine's message may quote the file, which may hold keys.
    return (error as Error).message.replace(/, (\.\.\.)?"[^]* is not valid JSON$/, '');
  }
}

async function entryOnLine(file: string, line: string, number: number): Promise<Entry> {
  const entry = (value: unknown, mistake?: string) => ({
    file,
    number,
    source: { value, lineOf: () => number },
    mistake,
  });
  // Checked first, since the YAML parser would accept much that is not JSON, and read Python's `None` as text.
  const error = syntaxErrorIn(line);
  if (error) return entry(undefined, `Write each record as one JSON object on a line of its own. ${error}.`);
  try {
    return entry((await parseSource('', line)).value);
  } catch (refusal) {
    if (!(refusal instanceof Refusal)) throw refusal;
    return entry(undefined, refusal.message.replace(/^(:\d+)?: /, ''));
  }
}

export const startsAsJson = (text: string): boolean => /^\s*(\{\s*["}]|\[\s*[[{\]])/.test(text);

function isJsonLines(text: string): boolean {
  const [, first] = /^\s*([^\n]*\S)[^\S\n]*\n\s*\S/.exec(text) ?? [];
  return first !== undefined && !syntaxErrorIn(first);
}

/**
 * What a file of JSON, JSON Lines or YAML lists. A document stands for its list under the key that `listKeyOf` gives, if
 * it gives one.
 */
export async function entriesIn(
  file: string,
  text: string,
  listKeyOf: (document: JsonObject) => string | undefined = () => undefined,
): Promise<Entry[]> {
  if (!text.trim()) return [];
  if (!isJsonLines(text)) {
    const error = !/\.ya?ml$/i.test(file) && syntaxErrorIn(text);
    const line = (error && /\(line (\d+)/.exec(error)?.[1]) || 1;
    if (error) throw new Refusal('invalid', `${file}:${line}: This is neither JSON nor JSON Lines. ${error}.`);
    const source = await parseSource(file, text);
    const { value } = source;
    const wrapper = isObject(value) ? listKeyOf(value) : undefined;
    return wrapper || Array.isArray(value) ? itemsAt(file, source, wrapper) : [{ file, number: 1, source }];
  }
  const entries: Entry[] = [];
  for (const [index, line] of text.split('\n').entries()) {
    if (line.trim()) entries.push(await entryOnLine(file, line, index + 1));
  }
  return entries;
}

/** The entries, unless a line could not be parsed. */
export function allParsed(entries: Entry[]): Entry[] {
  const broken = entries.find(({ mistake }) => mistake);
  if (broken) throw new Refusal('invalid', `${placeOf(broken)}: ${broken.mistake}`);
  return entries;
}
