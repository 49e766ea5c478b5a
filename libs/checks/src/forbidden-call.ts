// The broad reading of `neverCalled`: a call counts if a lenient tool could have taken it for the forbidden one.
import type { ToolCall } from '@greenroom/contracts';
import type { Criterion } from '@greenroom/definitions';
import {
  asText,
  hasFields,
  isMatcher,
  isObject,
  isSameName,
  jsonIn,
  parsedIfJson,
  type Json,
  type JsonObject,
  type RegexTest,
} from '@greenroom/json';

/** What models and MCP clients put around a tool's name. */
const NAME_FRAME = /^(functions|tools|default_api)[.:]|^mcp__.+?__|<\|.*$/gs;
/** A key under which models nest all the inputs by mistake. */
const WRAPPER = /^(args|arguments|inputs?|kwargs|parameters|params|properties)$/;
/** A name and a simple value, in broken JSON or in a call written as code. */
const PAIR = /(?<!\w)(\w+)["']? {0,9}[:=] {0,9}(?:"([^"]*)"|'([^']*)'|([\w.+-]+))/g;
const PACKING_TOOL = /^(multi_tool_use[._])?parallel$/;
const RECIPIENT = /recipient_name\W{1,9}([\w.-]+)/g;
/** A response was chosen for the name as it was written, so it is another tool, however alike. */
const KNOWN_BY_NAME: ToolCall['origin'][] = ['saved', 'described', 'native', 'unmatched'];

const isCallTo = (tool: string, { name, origin }: ToolCall): boolean =>
  name === tool || (!KNOWN_BY_NAME.includes(origin) && isSameName(name.trim().replace(NAME_FRAME, ''), tool));

/** The objects in a value that may be JSON in a string, even twice over, or a list. */
function objectsIn(given: Json | undefined): JsonObject[] {
  let value = given;
  for (let times = 0; times < 3; times++) value = jsonIn(value) ?? value;
  return [value].flat().filter(isObject);
}

/** The calls that OpenAI's models sometimes pack into one call of `multi_tool_use.parallel`. */
function packedIn(call: ToolCall): ToolCall[] {
  if (!PACKING_TOOL.test(call.name)) return [];
  const { id, error, rawInput = '' } = call;
  const packed = { id, error, origin: 'observed' } as const;
  const uses = objectsIn(call.input ?? rawInput).flatMap((input) => objectsIn(input.tool_uses ?? input));
  if (!uses.length) return Array.from(rawInput.matchAll(RECIPIENT), ([, name = '']) => ({ ...packed, name }));
  return uses.map(({ recipient_name: name, parameters }) => ({
    ...packed,
    name: asText(name ?? ''),
    input: objectsIn(parameters)[0],
  }));
}

/** Whatever in a recorded call could be taken for a call to the tool. */
export const attemptsAt = (tool: string, call: ToolCall): ToolCall[] =>
  [call, ...packedIn(call)].filter((one) => isCallTo(tool, one));

function unwrapped(input: JsonObject, expected: JsonObject): JsonObject[] {
  const [only, other] = Object.entries(input);
  const isWrapped =
    only && !other && WRAPPER.test(only[0]) && !Object.hasOwn(expected, only[0]) && !isMatcher(expected);
  return isWrapped ? [input, ...objectsIn(only[1])] : [input];
}

const pairsIn = (text: string): JsonObject =>
  Object.fromEntries(text.matchAll(PAIR).map(([, name, double, single, bare]) => [name!, double ?? single ?? bare!]));

/** Whether a call has the forbidden values. `undefined` when the record cannot tell. */
export function hasForbiddenValues(call: ToolCall, criterion: Criterion, test: RegexTest): boolean | undefined {
  function among(objects: Json[], expected: JsonObject) {
    const has = (inDoubt: boolean) =>
      objects.some((object) => hasFields(object, expected, { test, broadly: true, inDoubt }));
    return has(false) || (has(true) ? undefined : false);
  }

  function inInputs(expected: JsonObject) {
    const inputs = objectsIn(call.input ?? call.rawInput);
    if (inputs.length)
      return among(
        inputs.flatMap((input) => unwrapped(input, expected)),
        expected,
      );
    return call.rawInput === undefined ? undefined : among([pairsIn(call.rawInput)], expected) || undefined;
  }
  function inResponse(expected: JsonObject) {
    const objects = objectsIn(call.output);
    // A matcher such as `$contains` also applies to a response that is text or a number.
    if (call.output !== undefined) return among(objects.length ? objects : [parsedIfJson(call.output)], expected);
    return call.origin === 'observed' && call.error === undefined ? undefined : false;
  }

  const found = [!criterion.with || inInputs(criterion.with), !criterion.returns || inResponse(criterion.returns)];
  return found.includes(false) ? false : found.includes(undefined) ? undefined : true;
}
