// Which of a tool's saved rules answers a call, and what it does to the state.
import type { ToolResponse, ToolRule } from '@greenroom/definitions';
import {
  asText,
  changesBetween,
  fillTemplate,
  fillText,
  hasFields,
  hasMatcher,
  isObject,
  keysOf,
  plainJson,
  stateMismatches,
  valueAt,
  withPatch,
  type Change,
  type Json,
  type JsonObject,
  type RegexTest,
} from '@greenroom/json';

/** What a template can name. Without a world there is no `state`, and `{{state.x}}` stays text. */
type Values = { input: JsonObject; state?: JsonObject };

export const ruleKey = (tool: string, rule: number): string => `${rule} ${tool}`;

/** The response of a rule that has already answered `served` calls. */
export function responseOf(rule: ToolRule, served: number): ToolResponse | undefined {
  const { sequence = [rule], repeat = 'last', delay, set } = rule;
  const place = { last: Math.min(served, sequence.length - 1), cycle: served % sequence.length, none: served }[repeat];
  const response = sequence[place];
  return response && { ...response, delay: response.delay ?? delay, set: response.set ?? set };
}

/** Whether a rule that has answered `served` calls goes on to give something other than an error, or stops matching. */
export const recovers = ({ sequence = [], repeat }: ToolRule, served: number): boolean =>
  repeat === 'none' || sequence.slice(repeat === 'cycle' ? 0 : served).some(({ error }) => error == null);

/** The first rule that matches the call and still has a response, with that response. */
export function chooseResponse(
  tool: string,
  rules: ToolRule[],
  values: Values,
  served: ReadonlyMap<string, number>,
  test: RegexTest,
): { rule: number; response: ToolResponse } | undefined {
  const fitsState = ({ whenState }: ToolRule) =>
    !whenState || stateMismatches(values.state ?? {}, fillKeysToo(whenState, values, literally), test).next().done;
  for (const [index, rule] of rules.entries()) {
    const isMatch = hasFields(values.input, rule.when ?? {}, { test }) && fitsState(rule);
    const response = isMatch && responseOf(rule, served.get(ruleKey(tool, index)) ?? 0);
    if (response) return { rule: index, response };
  }
  return undefined;
}

/** What a response gives and changes. Its `returns` sees the state as its `set` leaves it. */
export function filledResponse(
  { returns = null, error, describe, set }: ToolResponse,
  values: Values,
): { output?: Json; error?: string; changes: Change[] } {
  if (error != null) return { error: fillText(...withLookUps(error, values)), changes: [] };
  const { state: before } = values;
  const state = before && set ? withPatch(before, fillKeysToo(set, values) as JsonObject) : before;
  const changes = before && state ? changesBetween(before, state) : [];
  return describe != null ? { changes } : { output: fill(returns, { ...values, state }), changes };
}

const LOOK_UP = /\{\{\s*state((?:[.[][^{}\s]+)?)\s*\}\}/g;
const INPUT_AS_KEY = /\[(input[.[][^\]]+)\]/;

/**
 * A text and the values to fill it with. Each `{{state.…}}` is looked up here, since its path may take a key from the
 * call, as in `{{state.orders[input.id]}}`. That is always one key, whatever dots or stars the agent put in it.
 */
function withLookUps(text: string, { input, state }: Values): [string, JsonObject] {
  if (!state) return [text, { input }];
  const found: Json[] = [];
  const template = text.replace(LOOK_UP, (_, path: string) => {
    // `split` gives the captured names at the odd places.
    const keys = path
      .split(INPUT_AS_KEY)
      .flatMap((part, place) => (place % 2 ? asText(valueAt({ input }, keysOf(part)) ?? null) : keysOf(part)));
    return `{{state.${found.push(plainJson(valueAt(state, keys)) ?? null) - 1}}}`;
  });
  return [template, { input, state: found }];
}

function fill(template: Json, values: Values, fillKey = (key: string) => key, put = (value: Json) => value): Json {
  const inner = (item: Json) => fill(item, values, fillKey, put);
  if (typeof template === 'string') return put(fillTemplate(...withLookUps(template, values)));
  if (Array.isArray(template)) return template.map(inner);
  if (!isObject(template)) return template;
  return Object.fromEntries(Object.entries(template).map(([key, item]) => [fillKey(key), inner(item)]));
}

const fillKeysToo = (template: Json, values: Values, put?: (value: Json) => Json): Json =>
  fill(template, values, (key) => fillText(...withLookUps(key, values)), put);

/** An agent that sends `{ "$exists": true }` for a PIN has not written a matcher. */
const literally = (value: Json): Json => (hasMatcher(value) ? { $eq: value } : value);
