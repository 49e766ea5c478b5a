// Finds inputs of `neverCalled` that no valid call could have, after which the check would pass for ever.
// It refuses only what it is sure of: a keyword that it does not know allows anything.
import type { Criterion, Tool } from '@greenroom/definitions';
import { chooseFrom, closest, within, type Problem } from '@greenroom/errors';
import {
  hasMatcher,
  isMatcher,
  isObject,
  isOperator,
  matches,
  numberIn,
  OPERATORS,
  type Json,
  type JsonObject,
  type Operands,
} from '@greenroom/json';
import { unlessRegex } from './patterns.ts';

/** References can go round in a circle, or fan out without end. */
const MOST_STEPS = 2000;
const MOST_DEPTH = 100;

const KINDS: Record<string, string> = {
  string: 'text',
  number: 'a number',
  integer: 'a whole number',
  boolean: '`true` or `false`',
  array: 'a list',
  object: 'a group of fields',
  null: 'null',
};

const listOf = (value: Json | undefined): Json[] => (Array.isArray(value) ? value : value === undefined ? [] : [value]);
const fieldsOf = (value: Json | undefined): JsonObject => (isObject(value) ? value : {});
const mismatch = (message: string): Problem => ({ code: 'schema_mismatch', path: [], message });
const under = (key: string | number, problem: Problem | undefined) => problem && within([key], [problem])[0];

const couldCatch = (actual: Json | undefined, expected: Json): boolean =>
  unlessRegex((reading) => matches(actual, expected, { ...reading, broadly: true })) ?? true;

function firstOf<T>(items: Iterable<T>, problemOf: (item: T) => Problem | undefined): Problem | undefined {
  return Iterator.from(items).map(problemOf).find(Boolean);
}

/** The most specific problem, if every one of the choices has one. */
function ofAll<T>(choices: T[], problemOf: (choice: T) => Problem | undefined): Problem | undefined {
  const problems = choices.map(problemOf);
  return problems.includes(undefined) ? undefined : problems.toSorted((a, b) => b!.path.length - a!.path.length)[0];
}

function wrongType(types: Json[], expected: Json): Problem {
  const takes = `The tool takes ${types.map((type) => KINDS[type as string]).join(' or ')} here`;
  const fields = isMatcher(expected) ? [] : Object.keys(fieldsOf(expected));
  const meant = fields.map((key) => `$${key}`).find(isOperator);
  const json = types.includes('string') && fields.length > 0 ? ' For JSON inside the text, write `$json`.' : '';
  return mismatch(`${takes}, so no call could match.${meant ? ` Did you mean \`${meant}\`?` : json}`);
}

/** Whether some number lies within both the schema's bounds and the expected ones. */
function isInRange(schema: JsonObject, { $gt, $gte, $lt, $lte }: Partial<Operands>): boolean {
  const pairs = (inclusive: (Json | undefined)[], exclusive: (Json | undefined)[]) =>
    [...inclusive, ...exclusive].flatMap((bound, index) => {
      const at = numberIn(bound);
      return at === undefined ? [] : { at, isStrict: index >= inclusive.length };
    });
  const lows = pairs([schema.minimum, $gte], [schema.exclusiveMinimum, $gt]);
  const highs = pairs([schema.maximum, $lte], [schema.exclusiveMaximum, $lt]);
  return lows.every((low) =>
    highs.every((high) => low.at < high.at || (low.at === high.at && !low.isStrict && !high.isStrict)),
  );
}

const outOfRange = () => mismatch('The tool takes no number in this range, so no call could match.');

/** Whether a value of a type that has no parts could match a plain value. */
function suitsScalar(type: Json, expected: Json): boolean {
  if (typeof expected === 'object') return expected === null && type === 'null';
  if (type === 'integer') return Number.isInteger(numberIn(expected));
  if (type === 'number') return numberIn(expected) !== undefined;
  return type === 'boolean' ? couldCatch(true, expected) || couldCatch(false, expected) : type === 'string';
}

function fieldsDeclaredIn(schema: JsonObject = {}): Set<string> {
  const names = new Set<string>();
  JSON.stringify(schema, (key, value: Json) => {
    if (key === 'properties') for (const name of Object.keys(fieldsOf(value))) names.add(name);
    return value;
  });
  return names;
}

class InputSchema {
  private steps = 0;
  private depth = 0;
  /** A field may be declared in one part of a schema and met in another. */
  private readonly declared: Set<string>;

  constructor(private readonly root: JsonObject) {
    this.declared = fieldsDeclaredIn(root);
  }

  /** Why no value that the schema allows could match, if so. */
  problem(schema: Json | undefined, expected: Json): Problem | undefined {
    if (schema === false) return mismatch('The tool takes nothing here, so no call could match.');
    if (!isObject(schema) || ++this.steps > MOST_STEPS || this.depth >= MOST_DEPTH) return undefined;
    this.depth++;
    const inPart = (part: Json | undefined) => this.problem(part, expected);
    const problem =
      firstOf([this.resolved(schema.$ref), ...listOf(schema.allOf)], inPart) ??
      firstOf([schema.anyOf, schema.oneOf], (choices) => ofAll(listOf(choices), inPart)) ??
      this.inValues(schema, expected) ??
      this.inTypes(schema, expected);
    this.depth--;
    return problem;
  }

  private resolved(reference: Json | undefined): Json | undefined {
    if (typeof reference !== 'string' || !/^#(\/|$)/.test(reference)) return undefined;
    const keys = reference.split('/').slice(1);
    return keys.reduce<Json | undefined>(
      (part, key) => (part as JsonObject | undefined)?.[key.replaceAll('~1', '/').replaceAll('~0', '~')],
      this.root,
    );
  }

  private inValues(schema: JsonObject, expected: Json): Problem | undefined {
    const values = schema.const === undefined ? schema.enum : [schema.const];
    if (!Array.isArray(values) || values.some((value) => couldCatch(value, expected))) return undefined;
    const choices = values.map((value) => JSON.stringify(value));
    return mismatch(
      `The tool takes no such value, so no call could match. ${chooseFrom(choices, JSON.stringify(expected))}`,
    );
  }

  private inTypes(schema: JsonObject, expected: Json): Problem | undefined {
    const types = listOf(schema.type ?? (schema.properties && 'object') ?? (schema.items && 'array'));
    if (schema.nullable === true && expected === null) return undefined;
    if (!types.length || types.some((type) => !Object.hasOwn(KINDS, type as string))) return undefined;
    const wrong = wrongType(types, expected);
    return ofAll(types, (type) =>
      isMatcher(expected)
        ? this.inMatcher(type, schema, expected as Partial<Operands>, wrong)
        : this.inPlain(type, schema, expected, wrong),
    );
  }

  private inPlain(type: Json, schema: JsonObject, expected: Json, wrong: Problem): Problem | undefined {
    if (type === 'array') return this.inItems(schema, expected);
    // One value is taken for a list of one.
    if (Array.isArray(expected))
      return expected.length === 1 ? under(0, this.problem({ ...schema, type }, expected[0]!)) : wrong;
    if (type === 'object') return isObject(expected) ? this.inFields(schema, expected) : wrong;
    if (!suitsScalar(type, expected)) return wrong;
    const number = type === 'number' || type === 'integer' ? numberIn(expected) : undefined;
    return number === undefined || isInRange(schema, { $gte: number, $lte: number }) ? undefined : outOfRange();
  }

  private inItems({ items, prefixItems }: JsonObject, expected: Json): Problem | undefined {
    if (prefixItems) return undefined;
    if (!Array.isArray(expected)) return this.problem(items, expected);
    return firstOf(expected.entries(), ([index, item]) => under(index, this.problem(items, item)));
  }

  private inMatcher(type: Json, schema: JsonObject, matcher: Partial<Operands>, wrong: Problem): Problem | undefined {
    const { $eq, $in, $anyOrder, $contains, $json, $like, $regex, $gt, $gte, $lt, $lte } = matcher;
    if (type === 'null' || type === 'boolean')
      return (type === 'null' ? [null] : [true, false]).some((value) => couldCatch(value, matcher)) ? undefined : wrong;
    const inValue = (value: Json | undefined) =>
      value === undefined || hasMatcher(value) ? undefined : this.inPlain(type, schema, value, wrong);
    const inEquals = under('$eq', inValue($eq)) ?? under('$in', ofAll($in ?? [], inValue));
    if (inEquals || type === 'string') return inEquals;

    const bounds = [$gt, $gte, $lt, $lte].filter((bound) => bound !== undefined);
    const comparesScalar = bounds.length > 0 || ($like ?? $regex) !== undefined;
    const part = $contains ?? $json;
    if (type === 'array') {
      const ofItems = $anyOrder ?? part ?? (comparesScalar && !$eq && !$in ? matcher : undefined);
      return ofItems === undefined ? undefined : this.inItems(schema, ofItems);
    }
    if ($anyOrder) return wrong;
    if (type === 'object') return comparesScalar ? wrong : part === undefined ? undefined : this.problem(schema, part);
    if ([...bounds, $like ?? 0].some((operand) => numberIn(operand) === undefined)) return wrong;
    return isInRange(schema, matcher) ? undefined : outOfRange();
  }

  private inFields(schema: JsonObject, expected: JsonObject): Problem | undefined {
    const properties = fieldsOf(schema.properties);
    const names = Object.keys(properties);
    return firstOf(Object.entries(expected), ([name, value]) => {
      if (!Object.hasOwn(properties, name)) return under(name, this.inOtherField(schema, names, name, value));
      const mayBeAbsent = !listOf(schema.required).includes(name) && couldCatch(undefined, value);
      // A field that is always given counts as absent when it is null.
      const sought = isMatcher(value) && fieldsOf(value).$exists === false ? null : value;
      return mayBeAbsent ? undefined : under(name, this.problem(properties[name], sought));
    });
  }

  private inOtherField(schema: JsonObject, names: string[], name: string, value: Json): Problem | undefined {
    if (schema.patternProperties) return undefined;
    const isUnknown = !this.declared.has(name);
    const isClosed = schema.additionalProperties === false || (isUnknown && schema.unevaluatedProperties === false);
    const meant = isUnknown
      ? (closest(names, name) ?? (isClosed ? [`$${name}`].find(isOperator) : undefined))
      : undefined;
    if (!isClosed && !meant)
      return couldCatch(undefined, value) ? undefined : this.problem(schema.additionalProperties, value);
    const advice = meant ? `Did you mean \`${meant}\`?` : chooseFrom(names, name);
    return { code: 'unknown_name', path: [], message: `The tool has no input \`${name}\`. ${advice}` };
  }
}

export function unmatchableInputs(inputs: JsonObject, tool: Tool | undefined): Problem[] {
  const problem = tool?.parameters && new InputSchema(tool.parameters).problem(tool.parameters, inputs);
  return problem ? within(['with'], [problem]) : [];
}

/** Finds a value inside `expected` that would be a matcher if its keys had their `$`, and that no schema vouches for. */
function missingDollar(expected: Json | undefined, declared = new Set<string>()): Problem | undefined {
  if (typeof expected !== 'object' || expected === null) return undefined;
  return firstOf(Object.entries(expected), ([key, value]) => {
    if (isOperator(key) && !OPERATORS[key].nests) return undefined;
    const place = Array.isArray(expected) ? Number(key) : key;
    const fields = Object.entries(fieldsOf(value));
    const asMatcher = Object.fromEntries(fields.map(([name, operand]) => [`$${name}`, operand]));
    if (!isMatcher(asMatcher) || fields.some(([name]) => declared.has(name)))
      return under(place, missingDollar(value, declared));
    const [name] = fields[0]!;
    const message = `Did you mean \`$${name}\`? If the value really has a field \`${name}\`, put it in \`$eq\`.`;
    return { code: 'unknown_name', path: [place, name], message };
  });
}

/** Why no call could break a criterion's `neverCalled`, if so. Its matchers must be well formed. */
export function prohibitionProblems({ neverCalled, with: inputs, returns }: Criterion, tool?: Tool): Problem[] {
  if (!neverCalled) return [];
  const [bySchema] = inputs ? unmatchableInputs(inputs, tool) : [];
  return [
    bySchema ?? under('with', inputs && missingDollar(inputs, fieldsDeclaredIn(tool?.parameters))),
    under('returns', missingDollar(returns)),
  ].filter((problem) => problem !== undefined);
}
