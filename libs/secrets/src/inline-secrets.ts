// Secrets that stand inside an address, a request's body or a model's parameters, where `{{secret:NAME}}` replaces them.
import { isObject } from '@greenroom/json';
import { CREDENTIAL_FORM, looksGenerated, namesCredential, wordsOf } from './secret-values.ts';

/**
 * Neither kind is stored in the log. A `key` is also removed from whatever a server sends back. A `value` may be
 * something that the agent repeats in good faith, so it is removed only from error messages.
 */
export type InlineKind = 'key' | 'value';
export type Variables = Record<string, string>;

const REFERENCE = /\{\{secret:([\w.-]+)\}\}/g;
const ORIGIN = /^(?:http|ws)s?:\/\/[^/\\?#@]*(?=[/\\?#]|$)/i;
const QUERY_FIELD = /[?&]([^=?&#]+)=([^&#]+)/g;
/** Narrower than for a header, since a body's `key` or `session` usually holds plain data. */
const KEY_FIELD =
  /(api|access|secret|subscription)-?key$|(^|(access|api|auth|bearer)-?)token$|(secret|password|authorization)$/;
const KEY_IN_QUERY = /^(key|sig|signature)$/;
/** The last word of a name such as `AGENT_MODEL` or `api-version`. */
const ORDINARY_WORD =
  /^(account|brand|channel|country|currency|deployment|effort|email|env|environment|host|hostname|id|instructions|lang|language|locale|mode|model|name|path|port|project|prompt|region|stage|tenant|tier|timezone|type|user|username|verbosity|version)$/;
const SHORTEST_VALUE = 8;

export const inlineReference = (name: string): string => `{{secret:${name}}}`;

export const inlineNamesIn = (value: unknown): string[] =>
  [...(JSON.stringify(value) ?? '').matchAll(REFERENCE)].map(([, name]) => name!);

/** Changes each text of a JSON value, given the name of the field that holds it. */
function mapFields<T>(value: T, change: (text: string, field: string) => string, field = ''): T {
  if (typeof value === 'string') return change(value, field) as T;
  if (Array.isArray(value)) return value.map((item: unknown) => mapFields(item, change, field)) as T;
  if (!isObject(value)) return value;
  return Object.fromEntries(Object.entries(value).map(([key, item]) => [key, mapFields(item, change, key)])) as T;
}

/** Puts the values, by their secrets' names, in place of the references. */
export const withInlineValues = <T>(value: T, values: Record<string, string>): T =>
  mapFields(value, (text) =>
    text.replace(REFERENCE, (reference, name: string) => (Object.hasOwn(values, name) ? values[name]! : reference)),
  );

const isPlain = (text: string) => text !== '' && !text.includes('{{');
const isKeyField = (field: string, text: string) =>
  isPlain(text) && (KEY_FIELD.test(wordsOf(field).join('-')) || CREDENTIAL_FORM.test(text));

/** The values in an address's query that are named or formed like keys. */
export const keysInQuery = (url: string): string[] =>
  [...url.matchAll(QUERY_FIELD)].flatMap(([, field = '', text = '']) =>
    isKeyField(field, text) || (isPlain(text) && KEY_IN_QUERY.test(field)) ? text : [],
  );

/** What to hide of a variable's value. In doubt it is hidden, since that changes nothing that is sent. */
function hiddenPartsOf(name: string, value: string, field: string): [string, InlineKind][] {
  if (ORIGIN.test(value)) {
    const parts = value.replace(ORIGIN, '').split(/[/?&=#]/);
    return parts.filter(looksGenerated).map((part) => [part, 'value']);
  }
  if (namesCredential(name) || CREDENTIAL_FORM.test(value)) return [[value, 'key']];
  const isOrdinary = [name, field].some((one) => ORDINARY_WORD.test(wordsOf(one).at(-1) ?? ''));
  return isOrdinary || value.length < SHORTEST_VALUE ? [] : [[value, 'value']];
}

/**
 * Replaces the keys and the variables' values in a JSON value by what `hide` gives for each. An address keeps its
 * origin, which says where its secrets may go.
 */
export function withoutInlineSecrets<T>(
  value: T,
  variables: Variables,
  hide: (secret: string, kind: InlineKind) => string,
): T {
  return mapFields(value, (text, field) => {
    const origin = ORIGIN.exec(text)?.[0] ?? '';
    const ofVariables = Object.entries(variables).flatMap(([name, held]) =>
      text.includes(held) ? hiddenPartsOf(name, held, field) : [],
    );
    const keys = origin ? keysInQuery(text) : isKeyField(field, text) ? [text] : [];
    const kinds = new Map([...ofVariables, ...keys.map((key) => [key, 'key'] as const)]);
    const secrets = [...kinds.keys()].filter(isPlain).sort((a, b) => b.length - a.length);
    if (!secrets.length) return text;
    // Placeholders come first in the pattern, so that a short secret is never found inside one.
    const pattern = new RegExp(['\\{\\{[^{}]*\\}\\}', ...secrets.map((one) => RegExp.escape(one))].join('|'), 'g');
    const hidden = (found: string) => (secrets.includes(found) ? hide(found, kinds.get(found)!) : found);
    return origin + text.slice(origin.length).replace(pattern, hidden);
  });
}
