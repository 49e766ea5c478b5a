import { isObject, type Json, type JsonObject } from './json.ts';

// Texts keep their quotes, because a check tells "1042" from 1042.
function valueInWords(value: Json): string {
  if (Array.isArray(value)) return `(${value.map(valueInWords).join(', ') || 'an empty list'})`;
  return isObject(value) ? `(${fieldsInWords(value)})` : JSON.stringify(value);
}

/** For people who do not read JSON: `orderId "1042", amount 89`. */
export const fieldsInWords = (fields: JsonObject): string =>
  Object.entries(fields)
    .map(([name, value]) => `${name} ${valueInWords(value)}`)
    .join(', ') || 'no fields';
