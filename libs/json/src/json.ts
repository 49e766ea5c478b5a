export type Json = string | number | boolean | null | Json[] | JsonObject;
export type JsonObject = { [key: string]: Json };

export const MAX_DEPTH = 64;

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
