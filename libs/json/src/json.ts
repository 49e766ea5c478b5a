import { parseExactly } from './exact-json.ts';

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
