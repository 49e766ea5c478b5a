import type { ToolCall } from '@greenroom/contracts';
import { asText, type JsonObject } from '@greenroom/documents';

/** Stands in for the customer when the agent speaks first, since some servers refuse a history without a user. */
export const OPENING = '(The customer has joined, and waits for your greeting.)';

export const systemPrompt = (instructions: string | undefined, context: JsonObject | undefined): string =>
  [instructions, context && `Context: ${JSON.stringify(context)}`].filter(Boolean).join('\n\n');

export const toolResult = ({ output = null, error }: ToolCall): string =>
  error === undefined ? asText(output) : JSON.stringify({ error });
