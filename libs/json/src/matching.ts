import { isObject, type Json, type JsonObject } from './json.ts';

/** Equality of JSON values: the order of keys is ignored, and nothing else is. */
export function sameJson(a: Json | undefined, b: Json | undefined): boolean {
  if (Array.isArray(a)) return Array.isArray(b) && a.length === b.length && a.every((item, i) => sameJson(item, b[i]));
  if (isObject(a)) return isObject(b) && Object.keys(a).length === Object.keys(b).length && hasFields(a, b);
  return a === b;
}

/** Whether `actual` is an object that has every field of `expected`, deeply and exactly. Other fields are ignored. */
export const hasFields = (actual: Json | undefined, expected: JsonObject): boolean =>
  isObject(actual) &&
  Object.entries(expected).every(([key, value]) => Object.hasOwn(actual, key) && sameJson(actual[key], value));
