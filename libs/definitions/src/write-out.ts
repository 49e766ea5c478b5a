// Turns a suite as people write it, with includes, defaults and tables, into a plain one. It reads no files.
import { MOST_PROBLEMS, refuseIfAny, Refusal, type Problem } from '@greenroom/errors';
import { asText, isObject, type Json, type JsonObject } from '@greenroom/json';
import { columnsIn, identityOf, isColumn, isRow, lookUpIn, type Row } from './cases.ts';
import { originAmong, withDefaults, type Layer } from './defaults.ts';
import { fill, type LookUp } from './fill.ts';
import { MAX_SCENARIOS } from './suite.ts';

type Path = Problem['path'];

const MAX_WRITTEN_OUT_MIB = 64;
const NOT_DEFAULTS = ['id', 'name', 'cases'];

const NOT_A_LIST = 'Give a list: put it in `[ ]`, or start each item with `- `.';
const READS_NO_FILES = 'A server reads no files.';
const NO_TABLE = '`{{case.…}}` needs `cases` in the same scenario. To keep it as text, add `placeholders: false`.';

/** A place in the suite as it is written. The paths of the nth included file start with `['include', n]`. */
export interface Origin {
  path: Path;
  /** The row that the scenario was made from. */
  row?: Path;
}

type PlacedProblem = Problem & Origin;

export interface WrittenOut {
  /** Not yet validated. */
  suite: JsonObject;
  originOf: (path: Path) => Origin;
  /** Whether the scenario at this index is just what one item of a `scenarios` list says. */
  isPlain: (index: number) => boolean;
}

/** The top of a file, without the `x-` keys that only hold YAML anchors. */
export const withoutExtensions = (document: JsonObject): JsonObject =>
  Object.fromEntries(Object.entries(document).filter(([key]) => !key.startsWith('x-')));

/** `included` are the documents that `include` named, in its place. Problems are refused as `PlacedProblem`s. */
export function writeOut(document: JsonObject, included: JsonObject[] = []): WrittenOut {
  const { include, defaults, ...suite } = withoutExtensions(document);
  if (include != null) {
    const message = `${READS_NO_FILES} Send the scenarios themselves, or use \`greenroom push\`.`;
    refuseIfAny([{ code: 'invalid_value', path: ['include'], message }]);
  }
  const hasTables = Array.isArray(suite.scenarios) && suite.scenarios.some((one) => isObject(one) && 'cases' in one);
  if (!included.length && defaults == null && !hasTables)
    return { suite, originOf: (path) => ({ path }), isPlain: () => true };

  const writing = new Writing();
  const forAll = writing.defaults(defaults, []);
  writing.add(suite, [], forAll);
  for (const [index, file] of included.entries()) {
    const at = ['include', index];
    writing.add(file, at, [...writing.defaults(file.defaults, at), ...forAll]);
  }
  return writing.finish(suite);
}

/** Runs `check` on a suite that was written out, and moves the problems that it refuses to where they were written. */
export async function atOrigins<T>({ originOf }: WrittenOut, check: () => T | Promise<T>): Promise<T> {
  try {
    return await check();
  } catch (error) {
    if (!(error instanceof Refusal) || !error.problems.length) throw error;
    const problems = error.problems.map((problem) => ({ ...problem, ...originOf(problem.path) }));
    throw new Refusal(error.code, error.message, problems);
  }
}

class Writing {
  private readonly problems: PlacedProblem[] = [];
  private readonly scenarios: { value: Json; layers: Layer[]; row?: Path }[] = [];
  private readonly criteria: { value: Json; at: Path }[] = [];
  /** The ids of each table's scenarios, by the table's own `id`. */
  private readonly tables = new Map<Json, Json[]>();
  private readonly sizes = new WeakMap<JsonObject, number>();
  private room = MAX_WRITTEN_OUT_MIB * 2 ** 20;

  defaults(fields: Json | undefined, file: Path): Layer[] {
    const at = [...file, 'defaults'];
    if (fields == null) return [];
    if (!isObject(fields)) {
      this.report(at, "Give a scenario's keys and values here, such as `facts` and `toolResponses`.");
      return [];
    }
    for (const key of NOT_DEFAULTS.filter((key) => key in fields))
      this.report([...at, key], `\`${key}\` cannot have a default. Give it in each scenario.`);
    // A scenario's own list would hide this mistake, and the default checks with it.
    if (fields.criteria != null && !Array.isArray(fields.criteria)) this.report([...at, 'criteria'], NOT_A_LIST);
    return [{ fields, at }];
  }

  add({ criteria, scenarios }: JsonObject, file: Path, defaults: Layer[]): void {
    for (const [value, at] of this.items(criteria, [...file, 'criteria'])) {
      if (columnsIn(value).length && !(isObject(value) && value.placeholders === false))
        this.report(at, 'A shared criterion has no case. Move it into the scenario, or into `defaults`.');
      this.criteria.push({ value, at });
    }
    for (const [value, at] of this.items(scenarios, [...file, 'scenarios'])) {
      if (!isObject(value)) {
        this.scenarios.push({ value, layers: [{ fields: {}, at }] });
        continue;
      }
      const { cases, ...fields } = value;
      const layers = [{ fields, at }, ...defaults];
      if (cases === undefined) this.addOne(layers);
      else this.addTable(layers, cases, [...at, 'cases']);
    }
  }

  finish(suite: JsonObject): WrittenOut {
    refuseIfAny(this.problems);
    const criteria = this.criteria.map(({ value }) =>
      isObject(value) && Array.isArray(value.appliesTo)
        ? { ...value, appliesTo: value.appliesTo.flatMap((id) => this.tables.get(id) ?? [id]) }
        : value,
    );
    return {
      suite: {
        ...suite,
        ...(criteria.length > 0 && { criteria }),
        ...(this.scenarios.length > 0 && { scenarios: this.scenarios.map(({ value }) => value) }),
      },
      originOf: (path) => {
        const [list, index, ...rest] = path;
        const criterion = list === 'criteria' && this.criteria[index as number];
        if (criterion) return { path: [...criterion.at, ...rest] };
        const scenario = list === 'scenarios' && this.scenarios[index as number];
        return scenario ? { path: originAmong(scenario.layers, rest), row: scenario.row } : { path };
      },
      isPlain: (index) => this.scenarios[index]?.layers.length === 1 && !this.scenarios[index].row,
    };
  }

  private addOne(layers: Layer[]): void {
    this.charge(layers[0]!.at, this.sizeOf(layers.slice(1)));
    const value = withDefaults(layers);
    // A check for the words `{{case.x}}` themselves would pass for the wrong reason.
    const lookUp: LookUp = (name, path) => {
      if (isColumn(name)) this.report(originAmong(layers, [...path]), NO_TABLE);
      return undefined;
    };
    if (value.placeholders !== false && columnsIn(value).length) fill(value, lookUp);
    this.scenarios.push({ value, layers });
  }

  private addTable(written: Layer[], cases: Json, at: Path): void {
    if (typeof cases === 'string') return this.report(at, `${READS_NO_FILES} List the cases here.`);
    if (!Array.isArray(cases) || !cases.length)
      return this.report(at, 'List at least one case, such as `[{ days: 29 }]`, or name a CSV file.');
    const { fields: own } = written[0]!;
    const ids = new Set<Json>();
    for (const [index, values] of cases.entries()) {
      const row = [...at, index];
      if (!isRow(values)) {
        this.report(row, 'Give the values of this case by name, such as `{ days: 29 }`.');
        continue;
      }
      const before = this.problems.length;
      const layers = written.map((layer) => this.filled(layer, values, row));
      const value = { ...withDefaults(layers), ...identityOf(own, layers[0]!.fields, values) } as JsonObject;
      if (typeof value.id === 'string' && ids.has(value.id) && this.problems.length === before) {
        const advice = 'Remove one, or put a column that tells them apart in the `name` or the `id`.';
        this.report(row, `An earlier case also gives the id \`${value.id}\`. ${advice}`);
      }
      ids.add(value.id!);
      this.scenarios.push({ value, layers, row });
    }
    if (typeof own.id === 'string') this.tables.set(own.id, [...(this.tables.get(own.id) ?? []), ...ids]);
  }

  private filled(layer: Layer, values: Row, row: Path): Layer {
    const table = row.slice(0, -1);
    this.charge(table, this.sizeOf([layer]));
    const lookUp = lookUpIn(values, ({ path, message }) => this.report([...layer.at, ...path], message, row));
    const fields = fill(layer.fields, (...asked) => {
      const filling = lookUp(...asked);
      if (filling) this.charge(table, asText(filling.value).length);
      return filling;
    });
    return { fields, at: layer.at };
  }

  private items(list: Json | undefined, at: Path): [Json, Path][] {
    if (Array.isArray(list)) return list.map((item, index) => [item, [...at, index]]);
    if (list != null) this.report(at, NOT_A_LIST);
    return [];
  }

  private sizeOf(layers: Layer[]): number {
    for (const { fields } of layers) if (!this.sizes.has(fields)) this.sizes.set(fields, JSON.stringify(fields).length);
    return layers.reduce((size, { fields }) => size + this.sizes.get(fields)!, 0);
  }

  /** A few lines can stand for any amount, so the limits are kept while the suite grows. */
  private charge(path: Path, characters: number): void {
    if ((this.room -= characters) >= 0 && this.scenarios.length < MAX_SCENARIOS) return;
    const message =
      this.room < 0
        ? `Written out for each scenario, the defaults and tables exceed ${MAX_WRITTEN_OUT_MIB} MiB. Split the suite.`
        : `A suite holds at most ${MAX_SCENARIOS} scenarios. Split it.`;
    refuseIfAny([{ code: 'limit_exceeded', path, message }]);
  }

  private report(path: Path, message: string, row?: Path): void {
    if (this.problems.push({ code: 'invalid_value', path, message, row }) >= MOST_PROBLEMS) refuseIfAny(this.problems);
  }
}
