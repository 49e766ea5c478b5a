import { isObject, type Json, type JsonObject } from '@greenroom/json';
import { FUNCTION_TYPE } from './function-agent.ts';

const COMPONENT = '#/components/schemas/';

/** What each class's `expand` accepts besides the object. */
const SHORT_FORMS: Record<string, JsonObject> = {
  Criterion: { type: 'string' },
  SharedCriterion: { type: 'string' },
  CallCount: { type: 'integer', minimum: 0 },
};

/** The suite file's JSON Schema, made from the API's description of the same classes. */
export function suiteSchema(components: Record<string, JsonObject>): JsonObject {
  const wanted = new Set<string>();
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

  const suite = closed('Suite');
  const agentServer = closed('AgentServer');
  const $defs: JsonObject = {};
  for (const name of wanted)
    $defs[name] = SHORT_FORMS[name] ? { anyOf: [SHORT_FORMS[name], closed(name)] } : closed(name);
  ($defs.Agent as { properties: { type: { enum: string[] } } }).properties.type.enum.push(FUNCTION_TYPE);
  const properties = { $schema: { type: 'string' }, agentServer, ...(suite.properties as JsonObject) };
  return {
    $schema: 'https://json-schema.org/draft/2020-12/schema',
    title: 'Greenroom suite',
    ...suite,
    properties,
    $defs,
  };
}
