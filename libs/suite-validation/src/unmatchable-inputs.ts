import type { Tool } from '@greenroom/definitions';
import { closest, type Problem } from '@greenroom/errors';
import { isLongInteger, isObject, type Json, type JsonObject } from '@greenroom/json';

function typeAdvice(value: Json, type: Json | undefined): string | undefined {
  if (type === 'string' && (typeof value === 'number' || typeof value === 'boolean')) {
    return `The tool takes text here. Put \`${value}\` in quotes.`;
  }
  if ((type === 'integer' || type === 'number') && typeof value === 'string' && !isLongInteger(value)) {
    return 'The tool takes a number here. Give one, without quotes.';
  }
  return type === 'boolean' && typeof value === 'string' ? 'The tool takes `true` or `false` here.' : undefined;
}

/** Slips in the inputs of `neverCalled`, after which no call would match and the check would pass for ever. */
export function unmatchableInputs(inputs: JsonObject, tool: Tool | undefined): Problem[] {
  const declared = tool?.parameters?.properties;
  if (!isObject(declared)) return [];
  return Object.entries(inputs).flatMap(([name, value]) => {
    const path = ['with', name];
    if (!Object.hasOwn(declared, name)) {
      const meant = closest(Object.keys(declared), name);
      return meant
        ? { code: 'unknown_name', path, message: `The tool has no input \`${name}\`. Did you mean \`${meant}\`?` }
        : [];
    }
    const schema = declared[name];
    const message = isObject(schema) && typeAdvice(value, schema.type);
    return message ? { code: 'schema_mismatch', path, message } : [];
  });
}
