// The `$` keys that turn an expected value into a matcher. What they mean is in matching.ts.
import { isObject, type Json, type JsonObject } from './json.ts';

export interface Operands {
  $eq: Json;
  $gt: number | string;
  $gte: number | string;
  $lt: number | string;
  $lte: number | string;
  $in: Json[];
  $exists: boolean;
  $regex: string;
  $not: JsonObject;
  $like: string;
  $anyOrder: Json[];
  $contains: Json;
  $json: Json;
}
export type Operator = keyof Operands;

interface Form {
  /** Stands between a field's name and the operand, as in `amount over 100`. */
  words: string;
  /** What the operand must be, unless it may be anything. */
  takes?: [description: string, test: (operand: Json) => boolean];
  /** The operand is an expected value in turn, and may hold matchers. */
  nests?: boolean;
}

const isText = (operand: Json) => typeof operand === 'string';
const BOUND: Form['takes'] = ['a number or text', (operand) => typeof operand === 'number' || isText(operand)];

export const OPERATORS: Record<Operator, Form> = {
  $eq: { words: 'exactly' },
  $gt: { words: 'over', takes: BOUND },
  $gte: { words: 'at least', takes: BOUND },
  $lt: { words: 'under', takes: BOUND },
  $lte: { words: 'at most', takes: BOUND },
  $in: {
    words: 'one of',
    takes: ['a list of at least one value', (operand) => Array.isArray(operand) && operand.length > 0],
  },
  $exists: { words: 'present', takes: ['`true` or `false`', (operand) => typeof operand === 'boolean'] },
  $regex: { words: 'matching', takes: ['a pattern, as text', isText] },
  $not: {
    words: 'not',
    takes: ['another matcher, such as `{ $eq: 5 }`', (operand) => isMatcher(operand)],
    nests: true,
  },
  $like: { words: 'like', takes: ['text', isText] },
  $anyOrder: { words: 'in any order', takes: ['a list', Array.isArray], nests: true },
  $contains: { words: 'containing', nests: true },
  $json: { words: 'as JSON', nests: true },
};

export const isOperator = (key: string): key is Operator => Object.hasOwn(OPERATORS, key);

export const takes = (operator: Operator, operand: Json): boolean => OPERATORS[operator].takes?.[1](operand) ?? true;

/**
 * Any other object with `$` keys is refused when a suite is saved. One that was stored before there were matchers, such
 * as `{ $ref: 'a' }`, is still a plain value.
 */
export function isMatcher(value: Json | undefined): boolean {
  const entries = isObject(value) ? Object.entries(value) : [];
  return entries.length > 0 && entries.every(([key, operand]) => isOperator(key) && takes(key, operand));
}

export interface WrittenMatcher {
  path: (string | number)[];
  matcher: JsonObject;
}

/** Each object with a `$` key in an expected value, well formed or not. Operands that are taken literally are skipped. */
export function* matchersIn(expected: Json | undefined, path: WrittenMatcher['path'] = []): Generator<WrittenMatcher> {
  if (Array.isArray(expected))
    for (const [index, item] of expected.entries()) yield* matchersIn(item, [...path, index]);
  if (!isObject(expected)) return;
  if (Object.keys(expected).some((key) => key.startsWith('$'))) yield { path, matcher: expected };
  for (const [key, value] of Object.entries(expected))
    if (!isOperator(key) || OPERATORS[key].nests) yield* matchersIn(value, [...path, key]);
}

export const hasMatcher = (expected: Json | undefined): boolean =>
  matchersIn(expected).some(({ matcher }) => isMatcher(matcher));

/** The fields that are plain values, and so could stand in a call. */
export const plainFields = (expected: JsonObject = {}): JsonObject =>
  isMatcher(expected) ? {} : Object.fromEntries(Object.entries(expected).filter(([, value]) => !hasMatcher(value)));
