import { isObject, type Json, type JsonObject } from '@greenroom/json';
import { FUNCTION_TYPE } from './function-agent.ts';

const COMPONENT = '#/components/schemas/';

/** What each class's `expand` accepts besides the object. */
const SHORT_FORMS: Record<string, JsonObject> = {
  Criterion: { type: 'string' },
  SharedCriterion: { type: 'string' },
  CallCount: { type: 'integer', minimum: 0 },
};

const FROM_A_CASE = { type: 'string', pattern: '^\\{\\{\\s*case\\..+\\}\\}$' };

const CASES: JsonObject = {
  description: "One scenario for each case, with `{{case.x}}` filled in: a list, or a CSV file's name.",
  anyOf: [{ type: 'string' }, { type: 'array', minItems: 1, items: { type: 'object', minProperties: 1 } }],
};

const INCLUDE: JsonObject = {
  description: 'Files of further scenarios, or patterns such as `scenarios/*.yaml`, from the folder of this file.',
  anyOf: [{ type: 'string' }, { type: 'array', minItems: 1, items: { type: 'string' } }],
};

/** In a table, a whole value of any type may be left to the case. */
function orFromCase(schema: JsonObject): JsonObject {
  const widened = Object.entries(schema.properties as Record<string, JsonObject>).map(([name, field]) => {
    const { description = '', items, ...rest } = field;
    if (field.type === 'string' && !field.pattern && !field.enum) return [name, field];
    const own = items ? { ...rest, items: { anyOf: [items, FROM_A_CASE] } } : rest;
    return [name, { description, anyOf: [own, FROM_A_CASE] }];
  });
  return { ...schema, properties: Object.fromEntries(widened) as JsonObject };
}

/** The suite file's JSON Schema, made from the API's description of the same classes. */
export function suiteSchema(components: Record<string, JsonObject>, { included = false } = {}): JsonObject {
  const wanted = new Set(['Scenario']);
  const relinked = (value: Json): Json => {
    if (Array.isArray(value)) return value.map(relinked);
    if (isObject(value)) return Object.fromEntries(Object.entries(value).map(([key, child]) => [key, relinked(child)]));
    if (typeof value !== 'string' || !value.startsWith(COMPONENT)) return value;
    wanted.add(value.slice(COMPONENT.length));
    return value.replace(COMPONENT, '#/$defs/');
  };
  const closed = (name: string): JsonObject => ({
    ...(relinked(components[name]!) as JsonObject),
    additionalProperties: false,
  });

  const $defs: JsonObject = {};
  const defineWanted = (widened = (schema: JsonObject) => schema) => {
    for (const name of wanted) {
      const schema = widened(closed(name));
      $defs[name] ??= SHORT_FORMS[name] ? { anyOf: [SHORT_FORMS[name], schema] } : schema;
    }
  };
  defineWanted(orFromCase);
  const suite = closed('Suite');
  const agentServer = closed('AgentServer');
  defineWanted();
  ($defs.Agent as { properties: { type: { enum: string[] } } }).properties.type.enum.push(FUNCTION_TYPE);

  const scenarioFields = ($defs.Scenario as JsonObject).properties as JsonObject;
  const { id: _id, name: _name, ...withDefault } = scenarioFields;
  scenarioFields.cases = CASES;
  const defaults = {
    description: 'What every scenario starts from. Its criteria and tool rules are added to their own.',
    type: 'object',
    properties: withDefault,
    additionalProperties: false,
  };
  const { scenarios = {}, criteria = {} } = suite.properties as JsonObject;
  const ofFile: JsonObject = included
    ? { title: 'Greenroom scenarios', required: [], properties: { scenarios, criteria } }
    : {
        title: 'Greenroom suite',
        required: (suite.required as string[]).filter((name) => name !== 'scenarios'),
        anyOf: [{ required: ['scenarios'] }, { required: ['include'] }],
        properties: { agentServer, include: INCLUDE, ...(suite.properties as JsonObject) },
      };
  return {
    $schema: 'https://json-schema.org/draft/2020-12/schema',
    ...suite,
    ...ofFile,
    properties: { $schema: { type: 'string' }, defaults, ...(ofFile.properties as JsonObject) },
    patternProperties: { '^x-': { description: 'Ignored. A place for YAML anchors.' } },
    $defs,
  };
}
