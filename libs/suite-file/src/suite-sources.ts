// Reads all the files that a suite's scenarios are written in, and knows the way back to each line.
import { glob, realpath, stat } from 'node:fs/promises';
import { dirname, isAbsolute, join } from 'node:path';
import { columnsIn, withoutExtensions, type Origin } from '@greenroom/definitions';
import { chooseFrom, Refusal, refuseIfAny, within, type Problem } from '@greenroom/errors';
import { isObject, type Json, type JsonObject } from '@greenroom/json';
import { parseSource } from './parse-source.ts';
import { readText } from './read-text.ts';
import { pathText, type Source } from './source.ts';
import { suiteTyping } from './typing.ts';
import { expandVariables } from './variables.ts';

type Path = Problem['path'];
export type Environment = Record<string, string | undefined>;

const INCLUDED_KEYS = ['scenarios', 'criteria', 'defaults'];
const MAX_INCLUDED_FILES = 10_000;
const MAX_INCLUDED_MIB = 128;

const mistake = (path: Path, message: string) => refuseIfAny([{ code: 'invalid_value', path, message }]) as never;

const beside = (file: string, name: string) => (isAbsolute(name) ? name : join(dirname(file), name));
const statOf = (path: string) => stat(path).catch(() => undefined);

/** The files that an `include` pattern names, in the same order on every machine. */
async function filesMatching(suiteFile: string, pattern: string): Promise<string[]> {
  // A file's own name may hold brackets, which mean something else in a pattern.
  if ((await statOf(beside(suiteFile, pattern)))?.isFile()) return [beside(suiteFile, pattern)];
  const names = await Array.fromAsync(glob(pattern, { cwd: dirname(suiteFile) }));
  const paths = names.sort().map((name) => beside(suiteFile, name));
  const found = await Promise.all(paths.map(statOf));
  // A broken link is kept, so that reading it fails.
  return paths.filter((_, index) => !found[index]?.isDirectory());
}

export class SuiteSources {
  /** Every file that has been asked for, but the suite's own. */
  readonly files: string[] = [];
  private patterns: string[] = [];
  /** The suite's own file, and then those that it includes. */
  private readonly documents: { file: string; source: Source; hasVariables: boolean }[] = [];
  /** By the path of the `cases` that names it. */
  private readonly tables = new Map<string, { file: string; lines: number[] }>();
  private room = MAX_INCLUDED_MIB * 2 ** 20;

  constructor(
    private readonly file: string,
    private readonly environment: Environment,
  ) {}

  /** The suite's own file, as it is written. */
  async readOwn(): Promise<JsonObject> {
    const value = await this.parse(this.file, await readText(this.file));
    if (isObject(value)) return withoutExtensions(value);
    return mistake(
      [],
      'A suite has a `name`, an `agent` and `scenarios`. `greenroom init` writes one, and `greenroom import` converts other formats.',
    );
  }

  /** The suite and the files that it includes, with variables filled in and each CSV file's rows in place of its name. */
  async gather(written: JsonObject): Promise<{ suite: JsonObject; included: JsonObject[] }> {
    const { include, ...own } = this.expanded(written, []);
    const suite = await this.withTables(own, []);
    const included: JsonObject[] = [];
    for (const [file, pattern] of await this.includedFiles(include)) {
      const at = ['include', included.length];
      const value = await this.parse(file, await this.read(file, pattern));
      included.push(await this.withTables(this.expanded(checkedIncluded(value, at), at), at, own.defaults));
    }
    return { suite, included };
  }

  /** The files that were asked for, and those that the patterns match by now. */
  async current(): Promise<string[]> {
    const matches = await Promise.all(this.patterns.map((pattern) => filesMatching(this.file, pattern)));
    return [...this.files, ...matches.flat()];
  }

  /** The file and line of a place in the suite as it is written, and its path within that file. */
  placeOf(path: Path): { file: string; line: number; path: Path } {
    const cases = path.findIndex((key, index) => key === 'cases' && path[index - 2] === 'scenarios');
    const table = this.tables.get(JSON.stringify(path.slice(0, cases + 1)));
    const line = table?.lines[path[cases + 1] as number];
    if (table && line) return { file: table.file, line, path: [] };
    const { file, source } = this.documentAt(path);
    const inner = isIncluded(path) ? path.slice(2) : path.map((key) => (key === PATTERNS ? 'include' : key));
    return { file, line: source.lineOf(inner), path: inner };
  }

  /** A refusal with a `file:line` for each mistake. One that many scenarios share, as in `defaults`, is told once. */
  refusal(problems: (Origin & Pick<Problem, 'message'>)[]): Refusal {
    const lines = new Map<string, { order: number; line: number; text: string }>();
    for (const { path: written, row, message } of problems) {
      const { file, line, path } = this.placeOf(written);
      const text = `${file}:${line}: ${path.length ? `${pathText(path)}: ` : ''}${message}`;
      const inCase = row && this.placeOf(row);
      const note = inCase ? ` (In the case at ${inCase.file}:${inCase.line}.)` : '';
      const order = this.documents.indexOf(this.documentAt(written));
      if (!lines.has(text)) lines.set(text, { order, line, text: text + note });
    }
    const sorted = [...lines.values()].sort((a, b) => a.order - b.order || a.line - b.line);
    return new Refusal('invalid', sorted.map(({ text }) => text).join('\n'));
  }

  private documentAt(path: Path) {
    return this.documents[isIncluded(path) ? (path[1] as number) + 1 : 0]!;
  }

  private async parse(file: string, text: string): Promise<unknown> {
    const source = await parseSource(file, text, suiteTyping);
    this.documents.push({ file, source, hasVariables: text.includes('${') });
    return source.value;
  }

  private async read(file: string, namedAt: Path): Promise<string> {
    this.files.push(file);
    const text = await readText(file).catch((error: Refusal) => mistake(namedAt, error.message));
    if ((this.room -= text.length) >= 0) return text;
    return mistake(namedAt, `Included files and tables may hold ${MAX_INCLUDED_MIB} MiB together. Split the suite.`);
  }

  private expanded(document: JsonObject, at: Path): JsonObject {
    if (!this.documentAt(at).hasVariables) return document;
    try {
      return expandVariables(document, this.environment) as JsonObject;
    } catch (error) {
      if (!(error instanceof Refusal)) throw error;
      const problems = error.problems.map((one) => ({ ...one, path: one.path.with(0, asPatterns(one.path[0]!)) }));
      throw new Refusal(error.code, error.message, within(at, problems));
    }
  }

  /** Each file once, with the place of the pattern that names it first. */
  private async includedFiles(include: Json | undefined): Promise<[string, Path][]> {
    if (include === undefined) return [];
    const patterns = [include].flat();
    if (!patterns.length || !patterns.every((one): one is string => typeof one === 'string' && one !== ''))
      return mistake([PATTERNS], 'List files or patterns, such as `[scenarios/*.yaml]`.');
    this.patterns = patterns;
    const realOf = (file: string) => realpath(file).catch(() => file);
    const own = await realOf(this.file);
    const found = new Map<string, [string, Path]>();
    for (const [index, pattern] of patterns.entries()) {
      const at = [PATTERNS, index];
      const files = await filesMatching(this.file, pattern);
      if (found.size + files.length > MAX_INCLUDED_FILES) mistake(at, `Include at most ${MAX_INCLUDED_FILES} files.`);
      const reals = await Promise.all(files.map(realOf));
      // A suite that has lost some of its scenarios would pass all the same.
      if (reals.every((real) => real === own))
        mistake(
          at,
          `No file matches \`${pattern}\`. It starts from this file's folder, and a folder needs \`/*.yaml\`.`,
        );
      for (const [place, real] of reals.entries())
        if (real !== own && !found.has(real)) found.set(real, [files[place]!, at]);
    }
    return [...found.values()];
  }

  private async withTables(document: JsonObject, at: Path, suiteDefaults?: Json): Promise<JsonObject> {
    if (!Array.isArray(document.scenarios)) return document;
    const scenarios = [...document.scenarios];
    for (const [index, scenario] of scenarios.entries()) {
      if (!isObject(scenario) || typeof scenario.cases !== 'string') continue;
      const path = [...at, 'scenarios', index, 'cases'];
      const file = beside(this.documentAt(at).file, scenario.cases);
      const { casesFromCsv } = await import('./cases-csv.ts');
      const wanted = columnsIn(scenario, document.defaults, suiteDefaults);
      const { rows, lines } = casesFromCsv(file, await this.read(file, path), wanted);
      this.tables.set(JSON.stringify(path), { file, lines });
      scenarios[index] = { ...scenario, cases: rows as JsonObject[] };
    }
    return { ...document, scenarios };
  }
}

/** Stands for the `include` list itself in a path, since `['include', n]` leads into the nth included file. */
const PATTERNS = 'include (as written)';
const asPatterns = (key: Path[number]) => (key === 'include' ? PATTERNS : key);

const isIncluded = ([first, index]: Path) => first === 'include' && typeof index === 'number';

function checkedIncluded(value: unknown, at: Path): JsonObject {
  if (!isObject(value)) return mistake(at, 'An included file holds `scenarios:`, with the list below that.');
  const { $schema: _, ...document } = withoutExtensions(value);
  const unknown = Object.keys(document).filter((key) => !INCLUDED_KEYS.includes(key));
  const adviceOn = (key: string) =>
    key === 'include' ? "List every file in the suite's own `include`." : chooseFrom(INCLUDED_KEYS, key);
  refuseIfAny(
    unknown.map((key) => ({
      code: 'unknown_field',
      path: [...at, key],
      message: `An included file cannot hold this key. ${adviceOn(key)}`,
    })),
  );
  const isEmpty = (list: Json | undefined) => list == null || (Array.isArray(list) && !list.length);
  const { scenarios, criteria, defaults } = document;
  if (isEmpty(scenarios) && (scenarios !== undefined || defaults !== undefined || isEmpty(criteria))) {
    const note =
      defaults === undefined ? '' : " Its `defaults` are for its own alone: put those for all in the suite's.";
    mistake([...at, 'scenarios'], `This file has no scenarios. Add one, or leave the file out.${note}`);
  }
  return document;
}
