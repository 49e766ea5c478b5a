import { isObject, parseBounded, sizeOf, type Json, type JsonObject } from '@greenroom/json';
import type { OtlpSpan } from './otlp.ts';

/** By `sizeOf`. A larger value is left out whole, since a cut could split a secret and so keep it from being redacted. */
const MAX_VALUE_SIZE = 250_000;
const MAX_NAME_LENGTH = 500;

/** What OpenInference, and OpenTelemetry's instrumentation of the Agents SDK (so spelt), put for hidden content. */
const HIDDEN = new Set<Json>(['__REDACTED__', 'readacted']);

/** The value of a text that is JSON, and otherwise the value as it is. */
export function parsed(value: Json | undefined): Json | undefined {
  if (typeof value !== 'string' || !/^\s*[[{"]/.test(value)) return value;
  try {
    return parseBounded(value);
  } catch {
    return value;
  }
}

/** Nothing, for content that was hidden or is too large to keep. */
export const kept = <T extends Json>(value: T | undefined): T | undefined =>
  value === undefined || HIDDEN.has(value) || sizeOf(value) > MAX_VALUE_SIZE ? undefined : value;

export const nameIn = (value: Json | undefined): string | undefined =>
  typeof value === 'string' && value && value.length <= MAX_NAME_LENGTH ? kept(value) : undefined;

export const objectsIn = (list: Json | undefined): JsonObject[] => (Array.isArray(list) ? list.filter(isObject) : []);

/** The value of the first of these attributes that the span has. */
export function valueOf({ attributes }: OtlpSpan, ...keys: string[]): Json | undefined {
  for (const key of keys) if (attributes.has(key)) return attributes.get(key)!();
  return undefined;
}

/** OpenInference flattens a list into keys such as `PREFIX.0.FIELD`. This gives each item's `PREFIX.0.`, in order. */
export function itemsOf({ attributes }: OtlpSpan, prefix: string): string[] {
  const indexes = new Set<number>();
  for (const key of attributes.keys())
    if (key.startsWith(prefix)) indexes.add(Number.parseInt(key.slice(prefix.length + 1), 10));
  return [...indexes].sort((a, b) => a - b).map((index) => `${prefix}.${index}.`);
}
