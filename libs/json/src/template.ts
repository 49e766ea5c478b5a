import { isObject, type Json, type JsonObject } from './json.ts';

const PLACEHOLDER = /\{\{\s*([^{}\s]+)\s*\}\}/g;
const ONLY_A_PLACEHOLDER = new RegExp(`^${PLACEHOLDER.source}$`);

const keysOf = (path: string): string[] => path.match(/[^.[\]]+/g) ?? [];

/** The values at a path such as `choices[0].text` or `choices.0.text`, in which `*` stands for every item. */
export const valuesAt = (root: Json, path: string): Json[] =>
  keysOf(path.replace(/^\$(?=[.[]|$)/, '')).reduce<Json[]>(
    (values, key) =>
      values.flatMap((value) => {
        if (typeof value !== 'object' || value === null) return [];
        if (key === '*') return Object.values(value);
        return Object.hasOwn(value, key) ? [(value as JsonObject)[key] as Json] : [];
      }),
    [root],
  );

/** A string as it is, and anything else as JSON. */
export const asText = (value: Json): string => (typeof value === 'string' ? value : JSON.stringify(value));

const isKnown = (path: string, values: JsonObject): boolean => Object.hasOwn(values, keysOf(path)[0] ?? '');

/** Replaces each `{{path}}` that starts at one of the values. What is put in is never read as a template. */
export const fillText = (template: string, values: JsonObject, escape = (text: string) => text): string =>
  template.replace(PLACEHOLDER, (placeholder, path: string) =>
    isKnown(path, values) ? escape(asText(valuesAt(values, path)[0] ?? '')) : placeholder,
  );

/** Fills every string of a JSON value. A string that is one placeholder takes its value's type, or null. */
export function fillTemplate(template: Json, values: JsonObject): Json {
  if (Array.isArray(template)) return template.map((item) => fillTemplate(item, values));
  if (isObject(template)) {
    return Object.fromEntries(Object.entries(template).map(([key, value]) => [key, fillTemplate(value, values)]));
  }
  if (typeof template !== 'string') return template;
  const path = ONLY_A_PLACEHOLDER.exec(template)?.[1];
  return path && isKnown(path, values) ? (valuesAt(values, path)[0] ?? null) : fillText(template, values);
}
