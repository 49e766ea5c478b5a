import { rulesFor, type Criterion, type ToolResponse, type ToolRule } from '@greenroom/definitions';
import { hinted, key, type Problem } from '@greenroom/errors';
import {
  fieldsInWords,
  fillTemplate,
  hasFields,
  isMatcher,
  isObject,
  matches,
  parsedIfJson,
  plainFields,
  type Json,
  type JsonObject,
} from '@greenroom/json';
import { readsState } from './outcomes.ts';
import { unlessRegex } from './patterns.ts';

const ECHO = /\{\{\s*input([.[][^{}\s]+)?\s*\}\}/g;

function echoesOpenInput(value: Json, inputs: JsonObject): boolean {
  if (readsState(value)) return true;
  const echoes = [...JSON.stringify(value).matchAll(ECHO)];
  return echoes.some(([echo, field]) => !field || fillTemplate(echo, { input: inputs }) === null);
}

const differs = (actual: Json | undefined, expected: Json) =>
  unlessRegex((reading) => matches(actual, expected, reading)) === false;

/** The rules that could answer a call which has these inputs, and any others. */
function reachable(rules: ToolRule[], inputs: JsonObject): ToolRule[] {
  const found: ToolRule[] = [];
  for (const rule of rules) {
    const when = Object.entries(rule.when ?? {});
    if (when.some(([key, value]) => Object.hasOwn(inputs, key) && differs(inputs[key], value))) continue;
    found.push(rule);
    const isSettled = !rule.whenState && when.every(([key]) => Object.hasOwn(inputs, key));
    if (rule.repeat !== 'none' && isSettled && unlessRegex((reading) => hasFields(inputs, rule.when ?? {}, reading)))
      break;
  }
  return found;
}

interface Clash {
  but: string;
  /** Expected values that the response would meet. */
  agreeing?: JsonObject;
}

/** How a response is sure to differ from the expected fields, if it is. */
function clash({ returns, error }: ToolResponse, input: JsonObject, expected: JsonObject): Clash | undefined {
  if (error !== undefined) return { but: 'is an error' };
  if (returns === undefined) return undefined;
  const [written, filled] = [parsedIfJson(returns), parsedIfJson(fillTemplate(returns, { input }))];
  if (!isObject(written) || !isObject(filled))
    return echoesOpenInput(returns, {}) ? undefined : { but: 'has no fields' };

  if (isMatcher(expected))
    return !echoesOpenInput(written, input) && differs(filled, expected)
      ? { but: `gives ${fieldsInWords(filled, false)}` }
      : undefined;
  const missing = Object.keys(expected).find(
    (key) => !Object.hasOwn(written, key) && differs(undefined, expected[key]!),
  );
  if (missing !== undefined) return { but: `has no \`${missing}\`` };
  const differing = Object.keys(expected).filter(
    (key) =>
      Object.hasOwn(written, key) && !echoesOpenInput(written[key]!, input) && differs(filled[key], expected[key]!),
  );
  const actual = Object.fromEntries(differing.map((key) => [key, filled[key]!]));
  return differing.length
    ? { but: `gives ${fieldsInWords(actual, false)}`, agreeing: { ...expected, ...actual } }
    : undefined;
}

/**
 * Explains why no saved response could ever meet a check's expected values, if none could. The path is a scenario's.
 */
export function contradiction(
  criterion: Criterion,
  toolResponses: Record<string, ToolRule[]> = {},
): Problem | undefined {
  const { id = '', returns: expected } = criterion;
  const inputs = plainFields(criterion.with);
  const tool = criterion.called ?? criterion.mayCall;
  if (!tool || !expected || !rulesFor(tool, toolResponses).length) return undefined;

  const clashes = reachable(rulesFor(tool, toolResponses), inputs).flatMap((rule) =>
    (rule.sequence ?? [rule]).map((response) => clash(response, { ...plainFields(rule.when), ...inputs }, expected)),
  );
  if (clashes.includes(undefined)) return undefined;
  const nearest = clashes.find((found) => found!.agreeing) ?? clashes.at(-1);
  const but = nearest ? `the saved response ${nearest.but}` : 'no saved response answers a call with its inputs';
  const expectation = `The check \`${id}\` expects \`${tool}\` to return ${fieldsInWords(expected)}`;
  return {
    code: 'contradiction',
    path: ['toolResponses', tool],
    ...hinted`${expectation}, but ${but}. Change the response, or what the check expects${key('returns')} in the same save.`,
    fix: nearest?.agreeing && { criterionId: id, returns: nearest.agreeing },
  };
}
