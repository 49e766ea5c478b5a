import type { ToolCall } from '@greenroom/contracts';
import type { Agent, Tool } from '@greenroom/definitions';
import { asText, type JsonObject } from '@greenroom/json';
import type { AttemptEvent } from './connector.ts';
import { givenMessages, type PlainMessage } from './service/history.ts';

/** Who answers: the agent, or one part of a hosted agent. */
export type Speaker = Pick<Agent, 'instructions' | 'speaksFirst' | 'tools' | 'toolsMocked'>;

/** Stands in for the customer when the agent speaks first, since some servers refuse a history without a user. */
const OPENING = '(The customer has joined, and waits for your greeting.)';

/** What a model is sent ahead of the conversation's own messages. */
export function openingOf({ speaksFirst }: Speaker, history: readonly AttemptEvent[]): PlainMessage[] {
  const given = givenMessages(history);
  const agentOpens = given[0] ? given[0].role === 'assistant' : speaksFirst;
  return agentOpens ? [{ role: 'user', content: OPENING }, ...given] : given;
}

export const systemPrompt = (instructions: string | undefined, context: JsonObject | undefined): string =>
  [instructions, context && `Context: ${JSON.stringify(context)}`].filter(Boolean).join('\n\n');

export const toolResult = ({ output = null, error }: ToolCall): string =>
  error === undefined ? asText(output) : JSON.stringify({ error });

/**
 * A tool as any model is told of it. OpenAI refuses a schema without `properties`, and Mistral a tool without a
 * schema.
 */
export const functionOf = ({ name, description, parameters }: Tool) => ({
  name,
  description,
  parameters:
    parameters?.type && parameters.properties
      ? parameters
      : { type: 'object', ...parameters, properties: parameters?.properties ?? {} },
});
