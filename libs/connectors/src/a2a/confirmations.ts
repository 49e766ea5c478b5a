// Google ADK asks for a tool's approval by calling a function of its own, and takes the answer as that one's result.
import type { ToolRequest } from '@greenroom/contracts';
import { asText, isObject } from '@greenroom/json';
import type { AttemptEvent } from '../connector.ts';
import { approves } from '../service/buttons.ts';
import { savedValue } from '../service/history.ts';
import { inputOf } from '../service/seen-calls.ts';

export const ADK_CONFIRMATION = 'adk_request_confirmation';

/** The call that a request for confirmation is about. */
export function callToConfirm(request: ToolRequest): ToolRequest | undefined {
  const input = request.name === ADK_CONFIRMATION ? inputOf(request) : undefined;
  if (!isObject(input) || !isObject(input.originalFunctionCall)) return undefined;
  const { id = '', name = '', args = {} } = input.originalFunctionCall;
  return { id: asText(id), name: asText(name), arguments: asText(args) };
}

/** The parts that answer the last reply's requests, and the ids of the calls that the customer did not approve. */
export function confirmationsIn(history: readonly AttemptEvent[]) {
  /** Each call's id, by the id of its request. */
  const asked = (savedValue(history, 'confirming') ?? {}) as Record<string, string>;
  const said = history.findLast((event) => event.type === 'CustomerSpoke');
  const answer = said && approves(said.data);
  const confirmed = answer === true;
  return {
    isPressed: answer !== undefined && Object.keys(asked).length > 0,
    parts: Object.keys(asked).map((id) => ({
      data: { id, name: ADK_CONFIRMATION, response: { confirmed } },
      metadata: { adk_type: 'function_response' },
    })),
    denied: confirmed ? [] : Object.values(asked),
  };
}
