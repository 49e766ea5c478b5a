import type { ToolResponse, ToolRule } from '@greenroom/definitions';
import { hasFields, type JsonObject, type RegexTest } from '@greenroom/json';
import { ruleKey } from '../conversation/state.ts';

/** The response of a rule that has already answered `served` calls. */
export function responseOf(rule: ToolRule, served: number): ToolResponse | undefined {
  const { sequence = [rule], repeat = 'last', delay } = rule;
  const place = { last: Math.min(served, sequence.length - 1), cycle: served % sequence.length, none: served }[repeat];
  const response = sequence[place];
  return response && { ...response, delay: response.delay ?? delay };
}

/** The first rule that matches the call and still has a response, with that response. */
export function chooseResponse(
  tool: string,
  rules: ToolRule[],
  input: JsonObject,
  served: ReadonlyMap<string, number>,
  test: RegexTest,
): { rule: number; response: ToolResponse } | undefined {
  for (const [index, rule] of rules.entries()) {
    const response =
      hasFields(input, rule.when ?? {}, { test }) && responseOf(rule, served.get(ruleKey(tool, index)) ?? 0);
    if (response) return { rule: index, response };
  }
  return undefined;
}
