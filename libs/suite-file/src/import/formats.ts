// Which format some files are in. Their contents decide it, since logs and tool lists have all sorts of names.
import { Refusal } from '@greenroom/errors';
import { isObject, type JsonObject } from '@greenroom/json';
import { parseSource } from '../parse-source.ts';
import type { Source } from '../source.ts';
import { suiteTyping } from '../typing.ts';
import type { Converted, Importing } from './converted.ts';
import { fromCsv } from './csv.ts';
import { allParsed, entriesIn, startsAsJson, type Entry } from './entries.ts';
import { looksLogged, recordsKeyOf } from './logs/conversations.ts';
import { fromLogs } from './logs/scenarios.ts';
import { fromPromptfoo, isPromptfooConfig, isPromptfooTest } from './promptfoo/config.ts';
import { fromTau2, isTau2Task } from './tau2.ts';
import { looksLikeTools, readTools } from './tools.ts';

const UNKNOWN =
  'This is not a suite, a log of conversations, a CSV file, tau2 tasks, a promptfoo config, a list of tools or an OpenAPI document.';

export interface SuiteSource {
  file: string;
  source: Source;
}

const isSuite = (value: unknown) =>
  isObject(value) && ('agent' in value || 'scenarios' in value) && !('prompts' in value);
const isSpreadsheet = (file: string, text: string) => !/\.(jsonl?|ndjson|ya?ml)$/i.test(file) && !startsAsJson(text);

const tasksKeyOf = ({ tasks }: JsonObject) => (Array.isArray(tasks) && tasks.some(isTau2Task) ? 'tasks' : undefined);

async function tasksIn(paths: string[], { files }: Importing): Promise<Entry[]> {
  const read = async (file: string) => allParsed(await entriesIn(file, await files.read(file), tasksKeyOf));
  return (await Array.fromAsync(paths, read)).flat();
}

/** Converts files of one format, which the first of them shows. A suite needs no converting, and is given back. */
export async function convert(paths: string[], importing: Importing): Promise<Converted | SuiteSource> {
  const [file, other] = paths as [string, ...string[]];
  const text = await importing.files.read(file);
  if (!text.trim()) throw new Refusal('invalid', `${file}: The file is empty.`);
  if (isSpreadsheet(file, text)) {
    const read = async (one: string) => fromCsv(one, await importing.files.read(one), importing.notes).scenarios;
    return { scenarios: (await Array.fromAsync(paths, read)).flat() };
  }

  const entries = await entriesIn(file, text, (document) => tasksKeyOf(document) ?? recordsKeyOf(document));
  const holds = (test: (value: unknown) => boolean) => entries.some(({ source }) => test(source.value));
  const isOwn = holds(isSuite) && !holds(isPromptfooConfig) && !holds(looksLogged);
  if (holds(isTau2Task)) return fromTau2(await tasksIn(paths, importing), importing.notes);
  if (holds(looksLogged) && !holds(isPromptfooTest)) return fromLogs(paths, importing);
  allParsed(entries);
  if (holds(isPromptfooTest)) {
    const tests = paths.map((path) => `file://${path}`);
    return fromPromptfoo('', { value: { tests }, lineOf: () => 1 }, importing);
  }
  if (!isOwn && !holds(isPromptfooConfig)) {
    if (!holds(looksLikeTools)) throw new Refusal('invalid', `${file}:1: ${UNKNOWN}`);
    return { agent: { tools: await readTools(paths, importing) }, scenarios: [], isToolsOnly: true };
  }
  if (other) throw new Refusal('invalid', `${other}: Import ${file} alone. The files that it names are read with it.`);
  const source = await parseSource(file, text, suiteTyping);
  return isOwn ? { file, source } : fromPromptfoo(file, source, importing);
}
