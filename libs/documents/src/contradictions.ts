import type { Criterion } from './criterion.ts';
import { isObject, parsedIfJson, type Json, type JsonObject } from './json.ts';
import { hasFields, sameJson } from './matching.ts';
import { fillTemplate } from './template.ts';
import type { ToolResponse, ToolRule } from './tool-response.ts';

const ECHO = /\{\{\s*input([.[][^{}\s]+)?\s*\}\}/g;

function echoesOpenInput(value: Json, inputs: JsonObject): boolean {
  const echoes = [...JSON.stringify(value).matchAll(ECHO)];
  return echoes.some(([echo, field]) => !field || fillTemplate(echo, { input: inputs }) === null);
}

/** The rules that could answer a call which has these inputs, and any others. */
function reachable(rules: ToolRule[], inputs: JsonObject): ToolRule[] {
  const found: ToolRule[] = [];
  for (const rule of rules) {
    const when = Object.entries(rule.when ?? {});
    if (when.some(([key, value]) => Object.hasOwn(inputs, key) && !sameJson(inputs[key], value))) continue;
    found.push(rule);
    if (rule.repeat !== 'none' && hasFields(inputs, rule.when ?? {})) break;
  }
  return found;
}

/** How a response is sure to differ from the expected fields, if it is. */
function clash({ returns, error }: ToolResponse, inputs: JsonObject, expected: JsonObject): string | undefined {
  if (error !== undefined) return 'is an error';
  if (returns === undefined) return undefined;
  const fields = parsedIfJson(returns);
  if (!isObject(fields)) return echoesOpenInput(returns, {}) ? undefined : 'has no fields';
  for (const [key, value] of Object.entries(expected)) {
    if (!Object.hasOwn(fields, key)) return `has no \`${key}\``;
    if (echoesOpenInput(fields[key]!, inputs)) continue;
    const filled = parsedIfJson(fillTemplate(returns, { input: inputs }));
    const actual = isObject(filled) ? filled[key] : undefined;
    if (!sameJson(actual, value)) return `gives \`${key}\` as ${JSON.stringify(actual)}`;
  }
  return undefined;
}

/** Explains why no saved response could ever meet a check's expected values, if none could. */
export function contradiction(criterion: Criterion, toolResponses: Record<string, ToolRule[]> = {}) {
  const { id, with: inputs = {}, returns: expected } = criterion;
  const tool = criterion.called ?? criterion.mayCall;
  if (!tool || !expected || !Object.hasOwn(toolResponses, tool) || !toolResponses[tool]!.length) return undefined;

  const clashes = reachable(toolResponses[tool]!, inputs).flatMap((rule) =>
    (rule.sequence ?? [rule]).map((response) => clash(response, { ...rule.when, ...inputs }, expected)),
  );
  if (clashes.includes(undefined)) return undefined;
  const but = clashes.length
    ? `the saved response ${clashes.at(-1)}`
    : 'no saved response answers a call with its inputs';
  const expectation = `The check \`${id}\` expects \`${tool}\` to return ${JSON.stringify(expected)}`;
  return {
    tool,
    message: `${expectation}, but ${but}. Change the response, or the check's \`returns\` in the same save.`,
  };
}
