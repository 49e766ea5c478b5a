// Says where a value departs from the expected one. Whether it does is decided in matching.ts.
import { valueInWords } from './in-words.ts';
import { isObject, type Json, type JsonObject } from './json.ts';
import { isMatcher } from './matchers.ts';
import { fieldOf, hasFields, matches, type Reading, type RegexTest } from './matching.ts';
import { pathInWords, type StatePath } from './state.ts';

export interface Difference {
  path: (string | number)[];
  /** `undefined` is a field that is absent, or that should be. */
  actual: Json | undefined;
  expected: Json | undefined;
}

const LONGEST_VALUE = 120;

/** Where `hasFields` fails: one difference for each expected field that does not match. */
export function fieldDifferences(actual: Json | undefined, expected: JsonObject, reading: Reading): Difference[] {
  if (!isObject(actual) || isMatcher(expected))
    return hasFields(actual, expected, reading) ? [] : [{ path: [], actual, expected }];
  return Object.keys(expected).flatMap((key) => under(key, fieldOf(actual, key), expected[key], reading) ?? []);
}

/** The first and deepest place at which `matches` fails, if it does. */
function firstDifference(
  actual: Json | undefined,
  expected: Json | undefined,
  reading: Reading,
): Difference | undefined {
  if (expected === undefined ? actual === undefined : matches(actual, expected, reading)) return undefined;
  let inner: Difference | undefined;
  if (Array.isArray(actual) && Array.isArray(expected) && actual.length === expected.length)
    for (const index of actual.keys()) inner ??= under(index, actual[index], expected[index], reading);
  if (isObject(actual) && isObject(expected) && !isMatcher(expected))
    for (const key of Object.keys({ ...expected, ...actual }))
      inner ??= under(key, fieldOf(actual, key), fieldOf(expected, key), reading);
  return inner ?? { path: [], actual, expected };
}

function under(key: string | number, ...compared: Parameters<typeof firstDifference>): Difference | undefined {
  const found = firstDifference(...compared);
  return found && { ...found, path: [key, ...found.path] };
}

function typeOf(value: Json): string {
  if (Array.isArray(value)) return `a list of ${value.length}`;
  return { string: 'text', number: 'a number', boolean: 'a boolean' }[typeof value as string] ?? 'an object';
}

const shortened = (text: string) =>
  text.length > LONGEST_VALUE ? `${text.slice(0, LONGEST_VALUE).toWellFormed()}…` : text;

function withType(value: Json | undefined): string {
  if (value === undefined) return 'absent';
  return value === null ? 'null' : `${shortened(JSON.stringify(value))} (${typeOf(value)})`;
}

/** As in `orderId is 1001 (a number), but should be "1001" (text)`. `whole` names the value that has the path. */
export function differenceInWords({ path, actual, expected }: Difference, whole: string): string {
  const wanted = isMatcher(expected) ? shortened(valueInWords(expected!, true)) : withType(expected);
  return `${pathInWords(path) || whole} is ${withType(actual)}, but should be ${wanted}`;
}

/**
 * Where a state lacks the expected fields. Other fields are ignored at any depth, but a list must be as long as the
 * expected one. `{}` asks for an empty object: read as "any object", it could never fail.
 */
export function* stateMismatches(
  actual: Json | undefined,
  expected: Json,
  test: RegexTest,
  path: StatePath = [],
): Generator<Difference> {
  if (isObject(actual) && isObject(expected) && !isMatcher(expected) && Object.keys(expected).length) {
    for (const [key, value] of Object.entries(expected))
      yield* stateMismatches(fieldOf(actual, key), value, test, [...path, key]);
  } else if (Array.isArray(actual) && Array.isArray(expected) && actual.length === expected.length) {
    for (const [index, item] of expected.entries()) yield* stateMismatches(actual[index], item, test, [...path, index]);
  } else if (!matches(actual, expected, { test, partly: true })) yield { path, expected, actual };
}
