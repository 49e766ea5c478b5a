// The broad reading of `neverCalled`: a call counts if a lenient tool could have taken it for the forbidden one.
import type { ToolCall } from '@greenroom/contracts';
import type { Criterion } from '@greenroom/definitions';
import {
  hasFields,
  isMatcher,
  isObject,
  isSameName,
  jsonIn,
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
/** A response was chosen for the name as it was written, so it is another tool, however alike. */
const KNOWN_BY_NAME: ToolCall['origin'][] = ['saved', 'described', 'native', 'unmatched'];

export const isCallTo = (tool: string, { name, origin }: ToolCall): boolean =>
  name === tool || (!KNOWN_BY_NAME.includes(origin) && isSameName(name.trim().replace(NAME_FRAME, ''), tool));

/** The objects in a value that may be JSON in a string, even twice over, or a list. */
function objectsIn(given: Json | undefined): JsonObject[] {
  let value = given;
  for (let times = 0; times < 3; times++) value = jsonIn(value) ?? value;
  return [value].flat().filter(isObject);
}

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
  const among = (objects: JsonObject[], expected: JsonObject) =>
    objects.some((object) => hasFields(object, expected, { test, broadly: true }));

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
    if (call.output !== undefined) return among(objectsIn(call.output), expected);
    return call.origin === 'observed' && call.error === undefined ? undefined : false;
  }

  const found = [!criterion.with || inInputs(criterion.with), !criterion.returns || inResponse(criterion.returns)];
  return found.includes(false) ? false : found.includes(undefined) ? undefined : true;
}
