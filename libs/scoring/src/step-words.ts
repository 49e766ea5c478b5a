import type { Step, ToolCall } from '@greenroom/contracts';
import { asText, isObject, MAX_DEPTH, nestsWithin, parsedIfJson, type Json, type JsonObject } from '@greenroom/json';
import { messageInWords } from '@greenroom/wording';

function wordsOfCall({ name, input, rawInput, output, error }: ToolCall): string {
  const call = `${name}(${input ? JSON.stringify(input) : (rawInput ?? '')})`;
  if (error !== undefined) return `${call} failed: ${error}`;
  if (output === undefined) return call;
  return `${call} returned ${asText(output)}`;
}

/** A step as reports show it. */
export function wordsOf(step: Step): string {
  const { call, source, text } = step;
  if (call) return wordsOfCall(call);
  return source === undefined ? messageInWords(step) : `${source}: ${text}`;
}

const inQuotes = (text: string): string => `'${text.replaceAll("'", '’').replaceAll('"', '”')}'`;

const plainFields = (fields: JsonObject): string =>
  Object.entries(fields)
    .map(([name, value]) => `${/^\w+$/.test(name) ? name : inQuotes(name)}: ${plainValue(value)}`)
    .join(', ');

/** A value with no double quotes and no escapes, so that a model can read it, and quote it inside a JSON string. */
export function plainValue(value: Json): string {
  if (typeof value === 'string') return inQuotes(value);
  if (Array.isArray(value)) return `[${value.map(plainValue).join(', ')}]`;
  return isObject(value) ? `{${plainFields(value)}}` : String(value);
}

/** A call as the judge reads it, and apart from it what came of it. No input can pose as the result. */
export function plainCallOf({ name, input, rawInput = '', output, error }: ToolCall): [call: string, result?: string] {
  const inputs = input ? plainFields(input) : rawInput && inQuotes(rawInput);
  const call = `${/^[\w.-]+$/.test(name) ? name : inQuotes(name)}(${inputs})`;
  if (error !== undefined) return [call, `failed: ${inQuotes(error)}`];
  if (output === undefined) return [call];
  const result = parsedIfJson(output);
  return [call, `returned ${plainValue(nestsWithin(result, MAX_DEPTH) ? result : output)}`];
}

/** A step as the judge reads it, and as a quote is looked for in it. */
export const plainWordsOf = (step: Step): string => (step.call ? plainCallOf(step.call).join(' ') : wordsOf(step));
