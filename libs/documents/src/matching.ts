import type { Json, JsonObject } from './fields.ts';

export const isJsonObject = (value: unknown): value is JsonObject =>
  typeof value === 'object' && value !== null && !Array.isArray(value);

/** Equality of JSON values: the order of keys is ignored, and nothing else is. */
export function sameJson(a: Json | undefined, b: Json | undefined): boolean {
  if (Array.isArray(a)) return Array.isArray(b) && a.length === b.length && a.every((item, i) => sameJson(item, b[i]));
  if (isJsonObject(a)) return isJsonObject(b) && Object.keys(a).length === Object.keys(b).length && hasFields(a, b);
  return a === b;
}

/** Whether `actual` is an object that has every field of `expected`, deeply and exactly. Other fields are ignored. */
export const hasFields = (actual: Json | undefined, expected: JsonObject): boolean =>
  isJsonObject(actual) &&
  Object.entries(expected).every(([key, value]) => Object.hasOwn(actual, key) && sameJson(actual[key], value));
