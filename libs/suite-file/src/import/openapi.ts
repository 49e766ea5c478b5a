// An OpenAPI document, of version 2 or 3, as tools: one for each operation.
import { unescape } from 'node:querystring';
import { freeId, type Tool } from '@greenroom/definitions';
import { Refusal } from '@greenroom/errors';
import { isObject, valuesAt, type Json, type JsonObject } from '@greenroom/json';
import { parseSource } from '../parse-source.ts';
import type { Source } from '../source.ts';
import type { Importing } from './converted.ts';
import { beside } from './files.ts';

const METHODS = ['get', 'put', 'post', 'delete', 'patch', 'options', 'head', 'trace', 'query'];
/** OpenAI's limit. */
const LONGEST_NAME = 64;
/** References are written out in place, and a few that name each other would otherwise multiply without end. */
const MOST_SCHEMAS_PER_TOOL = 1000;
const DEEPEST_SCHEMA = 12;

const SUBSCHEMA = /^(items|prefixItems|additionalProperties|not|allOf|anyOf|oneOf)$/;
const KEPT =
  /^(type|title|description|format|enum|const|default|required|pattern|multipleOf|uniqueItems|(exclusiveM|m)(in|ax)imum|(min|max)(Length|Items|Properties))$/;

export const isOpenApi = (value: unknown): boolean => isObject(value) && ('openapi' in value || 'swagger' in value);

/** A part of a document, with the file that its references start from. */
interface Part {
  file: string;
  value: JsonObject;
}

const objectOf = (value: Json | undefined): JsonObject => (isObject(value) ? value : {});
const listOf = (value: Json | undefined): Json[] => (Array.isArray(value) ? value : []);

class References {
  private readonly documents = new Map<string, Json>();

  constructor(
    file: string,
    document: Json,
    private readonly importing: Importing,
  ) {
    this.documents.set(file, document);
  }

  /** What a value refers to, or the value itself. `target` is the very object, so that a circle can be noticed. */
  async follow(file: string, given: Json | undefined): Promise<Part & { target: JsonObject }> {
    let target = objectOf(given);
    let siblings: JsonObject = {};
    for (const seen = new Set<JsonObject>(); typeof target.$ref === 'string';) {
      const { $ref: reference, ...rest } = target;
      const refusal = (why: string) => new Refusal('invalid', `${file}: The reference \`${reference}\` ${why}`);
      if (seen.has(target)) throw refusal('leads back to itself.');
      seen.add(target);
      if (/^([a-z]+:)?\/\//i.test(reference))
        throw refusal('is an address, and Greenroom fetches none. Save what it names beside the document.');

      const [path, hash = ''] = reference.split('#');
      const next = path ? beside(file, path) : file;
      const keys = unescape(hash).split('/').slice(1);
      const [found] = valuesAt(
        await this.documentIn(next),
        keys.map((key) => key.replaceAll('~1', '/').replaceAll('~0', '~')),
      );
      if (found === undefined || (hash && !keys.length)) throw refusal('names nothing.');
      [file, target, siblings] = [next, objectOf(found), { ...rest, ...siblings }];
    }
    return { file, value: { ...target, ...siblings }, target };
  }

  private async documentIn(file: string): Promise<Json> {
    if (!this.documents.has(file))
      this.documents.set(file, (await parseSource(file, await this.importing.files.read(file))).value as Json);
    return this.documents.get(file)!;
  }
}

/** Writes one tool's schemas as plain JSON Schema, with no references. */
class SchemaWriter {
  wasCutShort = false;
  private written = 0;

  constructor(private readonly references: References) {}

  async write(from: string, given: Json | undefined, parents: JsonObject[] = []): Promise<JsonObject> {
    const { file, value, target } = await this.references.follow(from, given);
    const isTooMuch = ++this.written > MOST_SCHEMAS_PER_TOOL || parents.length > DEEPEST_SCHEMA;
    const schema = plainKeywords(value);
    if (parents.includes(target) || (isTooMuch && parents.length > 1)) {
      this.wasCutShort = true;
      return schema.type === 'array' ? { type: 'array', items: {} } : schema.type ? { type: schema.type } : {};
    }
    const inner = (held: Json) => this.write(file, held, [...parents, target]);
    for (const [key, held] of Object.entries(value).filter(([name]) => SUBSCHEMA.test(name))) {
      if (!Array.isArray(held)) schema[key] = isObject(held) ? await inner(held) : held;
      else schema[key] = await Array.fromAsync(held, inner);
    }
    if (!isObject(value.properties)) return schema;

    const properties: [string, Json][] = [];
    for (const [name, held] of Object.entries(value.properties)) {
      // The server fills in a read-only field, so a request never has it.
      if (!(await this.references.follow(file, held)).value.readOnly) properties.push([name, await inner(held)]);
      else if (schema.required) schema.required = listOf(schema.required).filter((other) => other !== name);
    }
    return { ...schema, properties: Object.fromEntries(properties) };
  }
}

/** The keywords that hold no schema, with those of OpenAPI before 3.1 in JSON Schema's terms. */
function plainKeywords(value: JsonObject): JsonObject {
  const schema = Object.fromEntries(Object.entries(value).filter(([key]) => KEPT.test(key)));
  if (!Array.isArray(schema.required)) delete schema.required;
  if (schema.type === 'file') schema.type = 'string';
  if (value.nullable === true && typeof schema.type === 'string') schema.type = [schema.type, 'null'];
  for (const [flag, bound] of [
    ['exclusiveMinimum', 'minimum'],
    ['exclusiveMaximum', 'maximum'],
  ] as const) {
    if (schema[flag] === true && bound in schema) schema[flag] = schema[bound]!;
    if (typeof schema[flag] === 'boolean') delete schema[flag];
    else if (value[flag] === true) delete schema[bound];
  }
  return schema;
}

interface Input {
  name: string;
  schema: Json;
  required: boolean;
}

/** A plain object's fields are inputs beside the others. Any other body is the one input `body`. */
function inputsOfBody(schema: JsonObject, required: boolean, others: Input[]): Input[] {
  const fields = Object.entries(objectOf(schema.properties));
  const isPlain = fields.length && !schema.allOf && !schema.anyOf && !schema.oneOf;
  if (!isPlain || fields.some(([name]) => others.some((other) => other.name === name)))
    return [{ name: freeId('body', (name) => others.some((other) => other.name === name)), schema, required }];
  return fields.map(([name, held]) => ({ name, schema: held, required: listOf(schema.required).includes(name) }));
}

async function inputsOf(item: Part, operation: JsonObject, references: References, note: (remark: string) => void) {
  const writer = new SchemaWriter(references);
  const declared = new Map<string, Part>();
  // An operation's parameter replaces its path's of the same name and place.
  for (const given of [...listOf(item.value.parameters), ...listOf(operation.parameters)]) {
    const parameter = await references.follow(item.file, given);
    declared.set(JSON.stringify([parameter.value.name, parameter.value.in]), parameter);
  }
  const schemaOf = ({ file, value }: Part) => {
    const media = Object.entries(objectOf(value.content));
    const [, chosen] = media.find(([type]) => type.includes('json')) ?? media[0] ?? [];
    // In version 2 a parameter is its own schema.
    return writer.write(file, value.schema ?? (chosen ? objectOf(chosen).schema : value));
  };

  const inputs: Input[] = [];
  let body: Part | undefined = operation.requestBody
    ? await references.follow(item.file, operation.requestBody)
    : undefined;
  for (const parameter of declared.values()) {
    const { name, in: place, required, description } = parameter.value;
    if (place === 'body') body = parameter;
    else if (place === 'header' || place === 'cookie') note('Headers and cookies are not among the inputs.');
    else if (typeof name !== 'string' || inputs.some((other) => other.name === name))
      note('A parameter with no name of its own was left out.');
    else {
      const schema = { ...(await schemaOf(parameter)), ...(description && { description }) };
      inputs.push({ name, schema, required: required === true || place === 'path' });
    }
  }
  const all = body ? inputs.concat(inputsOfBody(await schemaOf(body), body.value.required === true, inputs)) : inputs;
  if (writer.wasCutShort) note('A schema that holds itself, or is very large, was cut short.');
  return all;
}

export async function toolsOfOpenApi(file: string, { value }: Source, importing: Importing): Promise<Tool[]> {
  const references = new References(file, value as Json, importing);
  const tools = new Map<string, Tool>();
  for (const [path, given] of Object.entries(objectOf((value as JsonObject).paths))) {
    const item = await references.follow(file, given);
    for (const method of Object.keys(item.value).filter((key) => METHODS.includes(key))) {
      const operation = objectOf(item.value[method]);
      const { operationId, summary, description } = operation;
      const words = typeof operationId === 'string' ? operationId : `${method} ${path}`;
      const base = (words.match(/[\w-]+/g) ?? [method]).join('_');
      const wanted = base.slice(0, LONGEST_NAME);
      const name = tools.has(wanted) ? freeId(base.slice(0, LONGEST_NAME - 6), (taken) => tools.has(taken)) : wanted;
      const inputs = await inputsOf(item, operation, references, (remark) => importing.notes.add(remark, name));
      const required = inputs.filter((input) => input.required).map((input) => input.name);
      tools.set(name, {
        name,
        description:
          [...new Set([summary, description])]
            .filter((text) => typeof text === 'string')
            .join('\n')
            .trim() || undefined,
        parameters: {
          type: 'object',
          properties: Object.fromEntries(inputs.map((input) => [input.name, input.schema])),
          ...(required.length > 0 && { required }),
        },
      });
    }
  }
  return [...tools.values()];
}
