import type { Step, ToolCall } from '@greenroom/contracts';
import { asText } from '@greenroom/documents';

function wordsOfCall({ name, input, rawInput, output, error }: ToolCall): string {
  const call = `${name}(${input ? JSON.stringify(input) : (rawInput ?? '')})`;
  if (error !== undefined) return `${call} failed: ${error}`;
  if (output === undefined) return call;
  return `${call} returned ${asText(output)}`;
}

/** A step as the judge reads it, and as a quote is looked for in it. */
export function wordsOf({ call, source, text }: Step): string {
  if (call) return wordsOfCall(call);
  return source === undefined ? text : `${source}: ${text}`;
}
