import { isLongInteger, isObject, parseBounded, type Json, type JsonObject } from './json.ts';
import { isMatcher, type Operands, type Operator } from './matchers.ts';

/** Equality of JSON values: the order of keys is ignored, and nothing else is. */
export function sameJson(a: Json | undefined, b: Json | undefined): boolean {
  if (Array.isArray(a)) return Array.isArray(b) && a.length === b.length && a.every((item, i) => sameJson(item, b[i]));
  if (!isObject(a) || !isObject(b)) return a === b;
  const keys = Object.keys(a);
  return keys.length === Object.keys(b).length && keys.every((key) => sameJson(a[key], fieldOf(b, key)));
}

/** Whether a regex is found in a text. `withRegexes` provides one. */
export type RegexTest = (pattern: string, text: string) => boolean;

export interface Reading {
  test: RegexTest;
  /** For a prohibition: whatever a lenient tool could take for the expected value matches too. */
  broadly?: boolean;
  /** With `broadly`: so does a value that cannot be compared, and so might be the expected one. */
  inDoubt?: boolean;
  /** For a state: an object may have other fields too, at any depth. */
  partly?: boolean;
}

/** `undefined` is a field that is absent. */
type Actual = Json | undefined;

/** Whether `actual` is an object whose fields match every one of `expected`. Other fields are ignored. A matcher takes text too. */
export function hasFields(actual: Actual, expected: JsonObject, reading: Reading): boolean {
  if (isMatcher(expected)) return actual != null && matches(actual, expected, reading);
  if (!isObject(actual)) return false;
  return Object.entries(expected).every(([key, value]) => {
    const field = fieldOf(actual, key);
    if (matches(field, value, reading)) return true;
    if (!reading.broadly || field !== undefined) return false;
    return Object.keys(actual).some((other) => isSameName(other, key) && matches(actual[other], value, reading));
  });
}

/** Whether a value is the expected one, deeply and exactly except where that holds a matcher. */
export function matches(actual: Actual, expected: Json, reading: Reading): boolean {
  if (isObject(expected) && isMatcher(expected))
    return Object.entries(expected).every(([operator, operand]) =>
      holds(operator as Operator, operand, actual, reading),
    );
  if (reading.broadly) return resembles(actual, expected, reading);
  if (Array.isArray(expected)) {
    const isAsLong = Array.isArray(actual) && actual.length === expected.length;
    return isAsLong && expected.every((item, index) => matches(actual[index], item, reading));
  }
  if (typeof expected !== 'object' || expected === null) return actual === expected;
  if (!hasFields(actual, expected, reading)) return false;
  if (reading.partly && Object.keys(expected).length) return true;
  return Object.keys(actual as JsonObject).every((key) => Object.hasOwn(expected, key));
}

/** `orderId`, `order_id` and ` Order-ID`. */
export const isSameName = (a: string, b: string): boolean => bare(a) === bare(b);

const bare = (name: string) => name.toLowerCase().replace(/[\s_-]/g, '');

export const fieldOf = (object: JsonObject, key: string): Actual =>
  Object.hasOwn(object, key) ? object[key] : undefined;

/** The value that a text holds as JSON, if it does. */
export function jsonIn(text: Actual): Actual {
  try {
    return typeof text === 'string' ? parseBounded(text) : undefined;
  } catch {
    return undefined;
  }
}

/** The broad reading of a plain value. */
function resembles(actual: Actual, expected: Json, reading: Reading): boolean {
  if (typeof expected !== 'object' || expected === null)
    return orItems(actual, reading).some((one) => isSameScalar(one, expected) || mayStandFor(one, expected, reading));
  const value = jsonIn(actual) ?? actual;
  // Everything has the fields of `{}` and the items of `[]`, which nobody means by them.
  if (!Object.keys(expected).length) return sameJson(value, expected);
  if (Array.isArray(expected))
    return [value, actual].some((one) => one !== undefined && hasItems(listOf(one), expected, reading));
  return orItems(value, reading).some((one) => hasFields(one, expected, reading));
}

const listOf = (value: Json): Json[] => (Array.isArray(value) ? value : [value]);

/** As in MongoDB, a condition on a list holds if it holds for the list or for one of its items. */
function orItems(actual: Actual, { broadly }: Reading): Actual[] {
  const list = broadly && typeof actual === 'string' && actual.trimStart().startsWith('[') ? jsonIn(actual) : actual;
  return Array.isArray(list) ? [actual, ...list] : [actual];
}

const WITH_POINT = /^[-+]?([1-9]\d{0,2}([,'’\s]\d{3})+|\d+|(?=\.\d))(\.\d*)?(e[-+]?\d+)?$/i;
const WITH_COMMA = /^[-+]?([1-9]\d{0,2}([.'’\s]\d{3})+|\d+)(,\d+)?$/;

/** What a value comes to with a decimal point, and with a decimal comma. `"1.250"` can be read both ways. */
function numbersIn(value: Actual): number[] {
  if (typeof value !== 'string') return typeof value === 'number' ? [value] : [];
  const digits = value.trim().replace(/\p{Sc}\s?|\s\p{Sc}$|\s[A-Z]{3}$|^[A-Z]{3}\s|^#/u, '');
  return [
    ...(WITH_POINT.test(digits) ? [digits.replace(/[,'’\s]/g, '')] : []),
    ...(WITH_COMMA.test(digits) ? [digits.replace(/[.'’\s]/g, '').replace(',', '.')] : []),
  ].map(Number);
}

/** The number that a value is, or that it spells, as `"150"`, `"$1,500.00"` and `"1.500,00 EUR"` do. */
export const numberIn = (value: Actual): number | undefined => numbersIn(value)[0];

const plainText = (text: string) => text.normalize('NFKC').toUpperCase().replace(/\s+/g, ' ').trim();

const textOf = (value: Actual, { broadly }: Reading): string | undefined =>
  typeof value === 'string' || (broadly && ['number', 'boolean'].includes(typeof value))
    ? `${value as string}`
    : undefined;

/** Ignores the type, and the case and padding of text. Two texts are never compared as numbers: "007" is not "7". */
function isSameScalar(actual: Actual, expected: string | number | boolean | null): boolean {
  if (expected === null) return actual == null || actual === 'null';
  if (actual === undefined || typeof actual === 'object') return false;
  if (typeof actual === 'number' || typeof expected === 'number') return numberIn(actual) === numberIn(expected);
  const [one, other] = [actual, expected].map((value) => plainText(String(value)).replace(/^#(?=\w)/, ''));
  return one === other;
}

/** Whether a value that is not the expected one holds it, as `{ value: 250 }` and `"ORD-250"` hold 250. */
function mayStandFor(actual: Actual, expected: string | number | boolean | null, { inDoubt }: Reading): boolean {
  if (!inDoubt || expected === null) return false;
  if (isObject(actual)) return Object.values(actual).some((field) => isSameScalar(field, expected));
  if (typeof actual !== 'string') return false;
  const numbers = numbersIn(actual);
  if (numbers.length) return typeof expected === 'number' && numbers.includes(expected);
  return actual.matchAll(/\d+(?:[.,]\d+)*/g).some(([digits]) => isSameScalar(digits, expected));
}

/** Whether each expected item can be given an item of its own. One item may suit several, so a first choice may be undone. */
function hasItems(items: Json[], expected: Json[], reading: Reading): boolean {
  if (items.length < expected.length) return false;
  const suitable = expected.map((one) => [...items.keys()].filter((index) => matches(items[index], one, reading)));
  const takenBy = new Map<number, number>();
  const place = (wanted: number, tried: Set<number>): boolean => {
    const index =
      suitable[wanted]!.find((one) => !takenBy.has(one)) ??
      suitable[wanted]!.find((one) => !tried.has(one) && place(takenBy.get(one)!, tried.add(one)));
    if (index !== undefined) takenBy.set(index, wanted);
    return index !== undefined;
  };
  return expected.every((_, wanted) => place(wanted, new Set()));
}

type Meaning<Operand> = (actual: Actual, operand: Operand, reading: Reading) => boolean;

const DATE = /^\d{4}-\d\d/;

/** Whether a value is given, but in no form that can be held against the bound. A list is judged by its items. */
function isIncomparable(value: Actual, bound: number | string): boolean {
  if (value == null || value === '' || Array.isArray(jsonIn(value) ?? value)) return false;
  if (numberIn(bound) !== undefined) return numberIn(value) === undefined;
  return typeof value !== 'string' || DATE.test(value) !== DATE.test(String(bound));
}

/** As in MongoDB, a number is compared only with numbers and a text only with texts. */
const comparing =
  (isInOrder: (value: number | string, bound: number | string) => boolean): Meaning<number | string> =>
  (actual, bound, reading) =>
    orItems(actual, reading).some((value) => {
      if (typeof value === typeof bound && isInOrder(value as typeof bound, bound)) return true;
      // An integer that is too long for a number is kept as text.
      const isLong = [value, bound].some((one) => typeof one === 'string' && isLongInteger(one));
      if (!reading.broadly && !(isLong && typeof value !== typeof bound)) return false;
      if (reading.inDoubt && isIncomparable(value, bound)) return true;
      const limit = numberIn(bound);
      const numbers = numbersIn(value).slice(0, reading.inDoubt ? undefined : 1);
      return limit !== undefined && numbers.some((number) => isInOrder(number, limit));
    });

const equals: Meaning<Json> = (actual, operand, reading) =>
  orItems(actual, reading).some(
    (value) =>
      sameJson(value ?? null, operand) ||
      (reading.broadly &&
        typeof value !== typeof operand &&
        typeof operand !== 'object' &&
        (isSameScalar(value, operand) || mayStandFor(value, operand, reading))),
  );

const anyText = (actual: Actual, reading: Reading, test: (text: string) => boolean): boolean =>
  orItems(actual, reading).some((value) => {
    const text = textOf(value, reading);
    return text !== undefined && test(text);
  });

function contains(actual: Actual, operand: Json, reading: Reading): boolean {
  if (Array.isArray(actual)) return actual.some((item) => matches(item, operand, reading));
  if (isObject(actual)) return isObject(operand) && hasFields(actual, operand, reading);
  const [text, part] = [textOf(actual, reading), textOf(operand, reading)];
  if (text !== undefined && part !== undefined)
    return text.includes(part) || (Boolean(reading.broadly) && plainText(text).includes(plainText(part)));
  return Boolean(reading.broadly) && matches(actual, operand, reading);
}

const squeezed = (text: string) => plainText(text).replaceAll(' ', '');

const MEANINGS: { [Name in Operator]: Meaning<Operands[Name]> } = {
  $eq: equals,
  $gt: comparing((value, bound) => value > bound),
  $gte: comparing((value, bound) => value >= bound),
  $lt: comparing((value, bound) => value < bound),
  $lte: comparing((value, bound) => value <= bound),
  $in: (actual, values, reading) =>
    values.some(
      (one) => equals(actual, one, reading) || (reading.broadly && !isMatcher(one) && resembles(actual, one, reading)),
    ),
  $exists: (actual, exists, { broadly }) => (actual !== undefined) === exists || (Boolean(broadly) && actual === null),
  $regex: (actual, pattern, reading) => anyText(actual, reading, (text) => reading.test(pattern, text)),
  // What is excepted from a prohibition is read narrowly, so that the prohibition stays broad.
  $not: (actual, matcher, { test, partly }) => !matches(actual, matcher, { test, partly }),
  $like: (actual, like, reading) => anyText(actual, reading, (text) => squeezed(text) === squeezed(like)),
  $anyOrder(actual, items, reading) {
    const list = (reading.broadly && jsonIn(actual)) || actual;
    return Array.isArray(list) && list.length === items.length && hasItems(list, items, reading);
  },
  $contains: contains,
  $json(actual, expected, reading) {
    const value = jsonIn(actual);
    return (
      (value !== undefined && matches(value, expected, reading)) ||
      (Boolean(reading.broadly) && matches(actual, expected, reading))
    );
  },
};

const holds = (operator: Operator, operand: Json, actual: Actual, reading: Reading): boolean =>
  (MEANINGS[operator] as Meaning<Json>)(actual, operand, reading);

/**
 * Decides something that may hang on users' regexes, which `search` runs elsewhere and under a time limit. `decide` must
 * be pure: it is run again once the searches that it asked for are done. A `fault` says why a regex could not be used.
 */
export async function withRegexes<T>(
  search: (pattern: string, texts: string[]) => Promise<{ found?: unknown; fault?: string }>,
  decide: (test: RegexTest) => T,
): Promise<{ value: T } | { fault: string }> {
  const answers = new Map<string, boolean>();
  for (;;) {
    const open = new Map<string, [pattern: string, text: string]>();
    const value = decide((...question) => {
      const key = JSON.stringify(question);
      if (!answers.has(key)) open.set(key, question);
      return answers.get(key) ?? false;
    });
    if (!open.size) return { value };
    for (const [key, [pattern, text]] of open) {
      const { found, fault } = await search(pattern, [text]);
      if (fault) return { fault };
      answers.set(key, found !== undefined);
    }
  }
}
