import { z } from 'zod';
import type { Tool } from '@greenroom/definitions';
import { Refusal } from '@greenroom/errors';
import { isObject, type Json, type JsonObject } from '@greenroom/json';
import type { Source } from '../source.ts';
import { mapping, parsedAs, type Importing, type Notes } from './converted.ts';
import { allParsed, entriesIn, itemsAt, placeOf, startsAsJson, type Entry } from './entries.ts';
import { listAll } from './files.ts';
import { isOpenApi, toolsOfOpenApi } from './openapi.ts';
import { parseSource } from '../parse-source.ts';

/** OpenAI calls the schema `parameters`, MCP `inputSchema` and Anthropic `input_schema`. */
const definition = z.looseObject({
  name: z.string(),
  description: z.string().nullish(),
  parameters: mapping.nullish(),
  inputSchema: mapping.nullish(),
  input_schema: mapping.nullish(),
});

const isSchema = (value: unknown) => isObject(value) && (value.type === 'object' || isObject(value.properties));

/** The value at a key, as a source of its own. */
const under = (source: Source, key: string): Source => ({
  value: (source.value as JsonObject)[key],
  lineOf: (path) => source.lineOf([key, ...path]),
});

const has = (value: unknown, key: string, test: (held: Json | undefined) => boolean) =>
  isObject(value) && test(value[key]);

function toolOf(entry: Entry, notes: Notes): Tool[] {
  const { file, source } = entry;
  if (has(source.value, 'function', isObject)) return toolOf({ ...entry, source: under(source, 'function') }, notes);
  const { type } = isObject(source.value) ? source.value : ({} as JsonObject);
  if (typeof type === 'string' && type !== 'function' && type !== 'custom') {
    notes.add('A tool that is not a function was left out.', type);
    return [];
  }
  const {
    name,
    description,
    parameters,
    inputSchema,
    input_schema: snakeCased,
    ...rest
  } = parsedAs(file, source, definition);
  const schema = parameters ?? inputSchema ?? snakeCased ?? undefined;
  const misplaced = Object.keys(rest).find((key) => !key.startsWith('output') && isSchema(rest[key]));
  if (misplaced && !schema)
    throw new Refusal('invalid', `${placeOf(entry)}: \`${misplaced}\` holds a schema. Name it \`parameters\`.`);
  notes.leftOut({ ...rest, type: null }, 'tool.', name);
  return [{ name, description: description ?? undefined, parameters: schema }];
}

/** One tool or a list of them, perhaps inside a request to a model, or an MCP server's answer to `tools/list`. */
export function toolsIn(file: string, source: Source, notes: Notes): Tool[] {
  const { value } = source;
  if (Array.isArray(value)) return itemsAt(file, source).flatMap((entry) => toolOf(entry, notes));
  if (has(value, 'result', isObject)) return toolsIn(file, under(source, 'result'), notes);
  if (has(value, 'nextCursor', Boolean)) notes.add('This is one page of a list of tools. Give the others too.', file);
  const lists = ['tools', 'functions'].filter((key) => has(value, key, Array.isArray));
  if (!lists.length) return toolOf({ file, number: 1, source }, notes);
  return lists.flatMap((key) => toolsIn(file, under(source, key), notes));
}

export function looksLikeTools(value: unknown): boolean {
  if (!isObject(value) || 'scenarios' in value || 'agent' in value) return false;
  const keys = ['function', 'functions', 'tools', 'parameters', 'inputSchema', 'input_schema'];
  return isOpenApi(value) || looksLikeTools(value.result) || keys.some((key) => key in value);
}

/** The tools in files of function definitions, MCP tool lists or OpenAPI documents. */
export async function readTools(paths: string[], importing: Importing): Promise<Tool[]> {
  const { files, notes } = importing;
  const tools: Tool[] = [];
  for (const file of await listAll(paths, files)) {
    const text = await files.read(file);
    const sources = startsAsJson(text)
      ? allParsed(await entriesIn(file, text)).map(({ source }) => source)
      : [await parseSource(file, text)];
    for (const source of sources) {
      const found = isOpenApi(source.value)
        ? await toolsOfOpenApi(file, source, importing)
        : toolsIn(file, source, notes);
      for (const tool of found) tools.push(tool);
    }
  }
  const unique = [...Map.groupBy(tools, ({ name }) => name)].map(([name, [first, ...others]]) => {
    if (others.length) notes.add('Of several tools with one name, the first was taken.', name);
    return first!;
  });
  if (!unique.length) throw new Refusal('invalid', [`${paths[0]}: It holds no tool.`, ...notes.list()].join('\n'));
  return unique;
}

const typeOf = (value: Json) => (Array.isArray(value) ? 'array' : typeof value);

/** A schema for an input that has had these values. */
function schemaFitting(values: Json[]): JsonObject {
  const [type, other] = new Set(values.map((value) => (value === null ? 'null' : typeOf(value))));
  if (other || type === 'null') return {};
  return type === 'array' ? { type, items: {} } : { type: type! };
}

/** Tools that no file defines, with the inputs that their calls show. */
export const toolsSeenIn = (calls: { name: string; input?: JsonObject }[]): Tool[] =>
  [...Map.groupBy(calls, ({ name }) => name)].map(([name, own]) => {
    const inputs = Map.groupBy(
      own.flatMap(({ input = {} }) => Object.entries(input)),
      ([key]) => key,
    );
    const properties = [...inputs].map(([key, held]) => [key, schemaFitting(held.map(([, value]) => value))] as const);
    return { name, parameters: { type: 'object', properties: Object.fromEntries(properties) } };
  });
