// What a promptfoo config keeps elsewhere: in other files, in other parts of itself, and in variables.
import { Refusal } from '@greenroom/errors';
import { fillText, isObject, placeholdersIn, valuesAt, type Json, type JsonObject } from '@greenroom/json';
import { parseSource } from '../../parse-source.ts';
import type { Importing } from '../converted.ts';
import { beside } from '../files.ts';

const CODE_OR_BINARY = /\.(py|rb|go|sh|[cm]?[jt]s|xlsx?|pdf|png|jpe?g|gif|webp|mp[34]|wav)([:#]\w+)?$/i;

export const isFileReference = (value: unknown): value is string =>
  typeof value === 'string' && value.startsWith('file://');

export const isDataFile = (reference: string): boolean =>
  !CODE_OR_BINARY.test(reference) && !/^(?!file:)\w+:\/\//.test(reference);

export const pathOf = (file: string, reference: string): string => beside(file, reference.replace(/^file:\/\//, ''));

/** Reads a reference to a data file. One that is missing, an address or code gets a note instead: code is never run. */
export async function referenced<T>(
  file: string,
  reference: string,
  { notes }: Importing,
  read: (path: string) => Promise<T>,
): Promise<T | undefined> {
  try {
    if (isDataFile(reference)) return await read(pathOf(file, reference));
    notes.add('Code, an address or a file that is not text was left out.', reference);
  } catch (error) {
    if (!(error instanceof Refusal)) throw error;
    notes.add(`A file was left out. ${error.message}`);
  }
  return undefined;
}

/** A file's value: parsed if it is JSON or YAML, and otherwise its text. */
export const valueOfFile = (file: string, reference: string, importing: Importing): Promise<Json | undefined> =>
  referenced(file, reference, importing, async (path) => {
    const text = await importing.files.read(path);
    return /\.(json|ya?ml)$/i.test(path) ? ((await parseSource(path, text)).value as Json) : text.trim();
  });

/** What `{ $ref: '#/assertionTemplates/polite' }` names. Anything else stays as it is. */
export function dereferenced(value: Json, config: Json): Json {
  if (!isObject(value) || typeof value.$ref !== 'string' || !value.$ref.startsWith('#/')) return value;
  return valuesAt(config, value.$ref.split('/').slice(1))[0] ?? value;
}

/** A template with its variables filled in. Nothing, if it needs a variable that is missing, a filter or logic. */
export function rendered(template: string, vars: JsonObject): string | undefined {
  const isKnown = (name: string) => !/[\s|(]/.test(name) && valuesAt(vars, name).length > 0;
  return template.includes('{%') || !placeholdersIn(template).every(isKnown) ? undefined : fillText(template, vars);
}
