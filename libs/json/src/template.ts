import { isObject, type Json, type JsonObject } from './json.ts';

const PLACEHOLDER = /\{\{\s*([^{}\s]+)\s*\}\}/g;
const ONLY_A_PLACEHOLDER = new RegExp(`^${PLACEHOLDER.source}$`);

export const keysOf = (path: string): string[] => path.replace(/^\$(?=[.[]|$)/, '').match(/[^.[\]]+/g) ?? [];

/** The values at a path such as `choices[0].text` or `choices.0.text`, in which `*` stands for every item. */
export const valuesAt = (root: Json, path: string | readonly string[]): Json[] =>
  (typeof path === 'string' ? keysOf(path) : path).reduce<Json[]>(
    (values, key) =>
      values.flatMap((value) => {
        if (typeof value !== 'object' || value === null) return [];
        if (key === '*') return Object.values(value);
        return Object.hasOwn(value, key) ? [(value as JsonObject)[key] as Json] : [];
      }),
    [root],
  );

/** The syntax of other path languages, which `valuesAt` would take for keys that no reply has. */
const FOREIGN_SYNTAX: [RegExp, string][] = [
  [/^#?\//, 'It is a JSON Pointer. Write `/choices/0/text` as `choices[0].text`.'],
  [/\.\.|\*\*/, 'Greenroom does not search at every depth. Name each key, as in `choices[0].text`.'],
  [/[?()|=]|^@\./, 'Greenroom has no filters or functions. Use `[*]` for every item, or `[0]` for one.'],
  [/['"`]/, "Keys take no quotes. Write `['output']` as `.output`."],
  [/\[(?:[\d\s-]*:[\d\s:-]*|[^[\],]*,[^[\]]*)?\]|[.[]-\d/, 'A list takes `[*]` for every item, or one index from 0.'],
  [/\{\{|\$\{/, 'A path takes no braces. Write it as `choices[0].text`.'],
  [/(?:^|[.[])\s|\s(?:$|[.[\]])/, 'Remove the spaces around its keys.'],
];

/** Why a path cannot be read as it was meant, and what to write instead. */
export const pathMistake = (path: string): string | undefined =>
  FOREIGN_SYNTAX.find(([syntax]) => syntax.test(path))?.[1];

const IN_BRACES = /\{\{([^{}]*)\}\}/g;
const ONLY_BRACES = new RegExp(`^${IN_BRACES.source}$`);

/** Whatever stands between double braces, whether or not it can be filled. */
export const placeholdersIn = (template: string): string[] =>
  Array.from(template.matchAll(IN_BRACES), ([, name = '']) => name.trim());

export const onlyPlaceholderIn = (template: string): string | undefined => ONLY_BRACES.exec(template)?.[1]!.trim();

/** A placeholder for which there is no text stays as it is. */
export const replacePlaceholders = (template: string, textOf: (name: string) => string | undefined): string =>
  template.replace(IN_BRACES, (written, name: string) => textOf(name.trim()) ?? written);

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
