export type Json = string | number | boolean | null | Json[] | JsonObject;
export type JsonObject = { [key: string]: Json };

export const MAX_DEPTH = 64;
/** Three bytes of `{},` take twenty times that once parsed, so a limit on bytes alone does not protect the heap. */
export const MAX_VALUES = 200_000;

export const isObject = (value: unknown): value is JsonObject =>
  typeof value === 'object' && value !== null && !Array.isArray(value);

export function nestsWithin(value: unknown, depth: number): boolean {
  if (typeof value !== 'object' || value === null) return true;
  if (depth <= 0) return false;
  for (const child of Array.isArray(value) ? value : Object.values(value))
    if (!nestsWithin(child, depth - 1)) return false;
  return true;
}

/** A tool's response that is given as text may still be JSON. */
export function parsedIfJson(value: Json): Json {
  if (typeof value !== 'string') return value;
  try {
    return parseExactly(value) as Json;
  } catch {
    return value;
  }
}

/** How many keys a value has, at any depth. `JSON.parse` gives fewer than were written when one came twice. */
export function keysIn(value: unknown): number {
  if (typeof value !== 'object' || value === null) return 0;
  const children = Object.values(value);
  return children.reduce((sum: number, child) => sum + keysIn(child), Array.isArray(value) ? 0 : children.length);
}

const STRING_OR_KEY = /"[^"\\]*(?:\\.[^"\\]*)*"(\s*:)?/g;

/** Whether `text`, which was parsed to `value`, names a key twice in one object. */
export function hasRepeatedKey(text: string, value: unknown): boolean {
  let written = 0;
  for (const [, colon] of text.matchAll(STRING_OR_KEY)) if (colon) written++;
  return written !== keysIn(value);
}

const LONG_NUMBER = /(?<![\d.])\d{16}/;
const BOUND = /^(exclusiveM|m)(in|ax)imum$/;

/**
 * Generated schemas bound a 64-bit integer by a number too long to hold. It must stay a number, and rounding it is
 * harmless.
 */
export const isSchemaBound = (key: unknown): boolean => typeof key === 'string' && BOUND.test(key);

export const isLongInteger = (text: string): boolean => /^-?\d{16,}$/.test(text);

function keepDigits(key: string, value: unknown, { source = '' }: { source?: string } = {}): unknown {
  const isRounded = typeof value === 'number' && isLongInteger(source) && String(value) !== source;
  return isRounded && !isSchemaBound(key) ? source : value;
}

/** `JSON.parse`, except that an integer which it would round, such as a 64-bit id, becomes text with all its digits. */
export const parseExactly = (text: string): unknown =>
  JSON.parse(text, LONG_NUMBER.test(text) ? keepDigits : undefined);

const [QUOTE, BACKSLASH, COMMA, BRACKET, BRACE] = Array.from('"\\,[{', (character) => character.charCodeAt(0));

/**
 * About how many values a JSON text holds, without parsing it: never fewer, and an empty list or object counts twice.
 * It stops counting once past `limit`.
 */
export function countValues(text: string, limit = MAX_VALUES): number {
  let count = 1;
  let inString = false;
  for (let at = 0; at < text.length && count <= limit; at++) {
    const code = text.charCodeAt(at);
    if (code === QUOTE) inString = !inString;
    else if (inString) at += code === BACKSLASH ? 1 : 0;
    else if (code === COMMA || code === BRACKET || code === BRACE) count++;
  }
  return count;
}

/** JSON that is refused for its size or depth. The message continues a sentence such as "The reply …". */
export class JsonTooLarge extends Error {
  override name = 'JsonTooLarge';
}

/** Parses JSON from a server that is not trusted. Throws a `SyntaxError` or a `JsonTooLarge`. */
export function parseBounded(text: string, parse: (text: string) => unknown = parseExactly): Json {
  if (text.length >= MAX_VALUES && countValues(text) > MAX_VALUES)
    throw new JsonTooLarge(`holds more than ${MAX_VALUES} JSON values`);
  try {
    const value = parse(text) as Json;
    if (nestsWithin(value, MAX_DEPTH)) return value;
  } catch (error) {
    // A reviver recurses, and overflows the stack on deep nesting.
    if (!(error instanceof RangeError)) throw error;
  }
  throw new JsonTooLarge(`nests more than ${MAX_DEPTH} levels`);
}

/** The start of JSON that was cut off or is too large: its complete values, and a text that was begun. */
export function parsePartial(text: string): Json | undefined {
  /** `wholeUpTo` is where the last complete value ends. `closers` close the lists and objects that are open there. */
  let [at, values, wholeUpTo, closers, inString] = [0, 1, 0, '', false];
  for (; at < text.length && values < MAX_VALUES && closers.length < MAX_DEPTH; at++) {
    const character = text[at]!;
    if (character === '"') inString = !inString;
    else if (inString) at += character === '\\' ? 1 : 0;
    else if (',[]{}'.includes(character)) {
      wholeUpTo = character === ',' ? at : at + 1;
      if (character === '{' || character === '[') closers = (character === '{' ? '}' : ']') + closers;
      if (character !== '}' && character !== ']') values++;
      else if (!(closers = closers.slice(1))) break;
    }
  }
  const begun = text.slice(0, at);
  // The cut may fall inside an escape.
  const halfEscape = /\\(u[\da-f]{0,3})?$/i.exec(begun.slice(-5))?.[0] ?? '';
  const starts = inString ? [`${begun}"`, `${begun.slice(0, begun.length - halfEscape.length)}"`] : [begun];
  for (const start of [...starts, text.slice(0, wholeUpTo)]) {
    try {
      return parseBounded(start + closers);
    } catch {
      // A shorter start may parse.
    }
  }
  return undefined;
}

/** What one value costs beside its characters: about the bytes of an empty object on the heap. */
export const VALUE_SIZE = 64;

/** About the memory that a value takes: its characters, and a fixed cost for each value in it. */
export function sizeOf(value: unknown): number {
  if (typeof value === 'string') return VALUE_SIZE + value.length;
  if (value === undefined) return 0;
  let size = VALUE_SIZE;
  if (Array.isArray(value)) for (const item of value) size += sizeOf(item);
  else if (isObject(value)) for (const key in value) size += key.length + sizeOf(value[key]);
  return size;
}
