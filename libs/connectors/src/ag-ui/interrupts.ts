// Where a run stops to ask the customer, and how the next run is given the answer.
import type { ToolRequest } from '@greenroom/contracts';
import type { Agent } from '@greenroom/definitions';
import { asText, isObject, type Json, type JsonObject } from '@greenroom/json';
import type { Act, AttemptEvent } from '../connector.ts';
import { parseJson } from '../service/bodies.ts';
import { approves, askApproval, buttonsAsActs, cardsAsActs, displayIn } from '../service/buttons.ts';
import { savedValue, sentText } from '../service/history.ts';
import type { Leftovers } from '../service/leftovers.ts';
import { spoken } from '../speech.ts';

type Call = Pick<ToolRequest, 'name' | 'arguments'>;
type Said = AttemptEvent<'CustomerSpoke'>['data'];

/** What is kept of an interrupt until it is answered. */
export interface Pause {
  id: string;
  /** It came from LangGraph's adapter, which is resumed by a command. */
  inLangGraph?: boolean;
  /** The calls to approve, and the shape of the answer: AG-UI's `{ approved }`, or LangChain's `{ decisions }`. */
  approval?: { calls: Call[]; shape: 'approved' | 'decisions' };
}

export interface Interrupt {
  pause: Pause;
  /** What it shows the customer. */
  value: Json;
}

const QUESTION_KEYS = ['message', 'question', 'prompt', 'text'];

/** `value` is whatever the graph gave to `interrupt()`. */
export function langGraphInterrupt(id: string, value: Json): Interrupt {
  const requests = isObject(value) ? (value.action_requests ?? value.actionRequests) : undefined;
  if (!Array.isArray(requests)) return { pause: { id, inLangGraph: true }, value };
  const actions = requests.filter(isObject);
  const calls = actions.map(({ name = '', args = {} }) => ({ name: asText(name), arguments: asText(args) }));
  return {
    pause: { id, inLangGraph: true, approval: { calls, shape: 'decisions' } },
    value: actions
      .map(({ description }) => asText(description ?? ''))
      .join('\n')
      .trim(),
  };
}

/** One of the interrupts in a run's outcome. */
export function standardInterrupt(fields: JsonObject, callWith: (id: Json | undefined) => Call | undefined): Interrupt {
  const { id = '', message = null, metadata, responseSchema, toolCallId } = fields;
  if (isObject(metadata) && isObject(metadata.langgraph))
    return langGraphInterrupt(asText(id), metadata.langgraph.raw ?? message);
  const properties = isObject(responseSchema) && responseSchema.properties;
  if (!isObject(properties) || !properties.approved) return { pause: { id: asText(id) }, value: message };
  const call = callWith(toolCallId);
  const calls = call ? [{ name: call.name, arguments: asText(parseJson(call.arguments) ?? call.arguments) }] : [];
  return { pause: { id: asText(id), approval: { calls, shape: 'approved' } }, value: message };
}

export function actsOfInterrupt({ pause, value }: Interrupt, agent: Agent, leftovers: Leftovers): Act[] {
  if (pause.approval) return [askApproval(pause.approval.calls, asText(value ?? ''))];
  if (value === null || value === '') return [];
  if (typeof value !== 'object') return spoken(asText(value));
  const key = isObject(value) ? QUESTION_KEYS.find((one) => typeof value[one] === 'string') : undefined;
  // Without a question, the page can only show the value itself.
  if (!key) return cardsAsActs(value, agent);
  const { [key]: question, options, choices, reason: _, ...rest } = value as JsonObject;
  leftovers.findWords(rest, 'an interrupt');
  return [...spoken(asText(question!)), ...buttonsAsActs(options ?? choices, agent), ...displayIn(rest, agent)];
}

/** Earlier releases kept only the ids. */
export const pausesIn = (saved: Json | undefined): Pause[] =>
  ((saved ?? []) as unknown as (Pause | string)[]).map((one) => (typeof one === 'string' ? { id: one } : one));

/** These get the customer's answer as a value. As a message too, it would reach the agent's model out of its place. */
export const takesNoMessage = (pauses: Pause[]): boolean =>
  pauses.length > 0 && pauses.every(({ inLangGraph, approval }) => inLangGraph ?? approval);

/** A customer who writes something else has not approved, and those words are the reason. */
function answerTo({ approval }: Pause, said: Said): Json {
  if (!approval) return sentText(said);
  const approved = approves(said);
  if (approval.shape === 'approved')
    return approved === undefined ? { approved: false, reason: said.text } : { approved };
  const rejection: JsonObject = approved === undefined ? { type: 'reject', message: said.text } : { type: 'reject' };
  return { decisions: approval.calls.map(() => (approved ? { type: 'approve' } : rejection)) };
}

/** LangGraph's adapter parses a text that is JSON. A button's payload and an object are meant so, but "7" is not. */
function commandValue(answer: Json, { payload }: Said): Json {
  if (typeof answer !== 'string') return answer;
  const parsed = parseJson(answer);
  return parsed === undefined || (parsed !== null && (payload !== undefined || isObject(parsed)))
    ? answer
    : JSON.stringify(answer);
}

/** How the customer's message answers whatever the last run stopped to ask. */
export function resumptionOf(history: readonly AttemptEvent[]) {
  const pauses = pausesIn(savedValue(history, 'interrupts'));
  const said = history.findLast((event) => event.type === 'CustomerSpoke')?.data;
  const [first] = pauses;
  if (!first || !said) return { denied: [] };
  const denied = approves(said) ? [] : pauses.flatMap(({ approval }) => approval?.calls ?? []);
  if (!first.inLangGraph) {
    const status = 'resolved' as const;
    return { denied, resume: pauses.map((one) => ({ interruptId: one.id, status, payload: answerTo(one, said) })) };
  }
  // Every release of the adapter takes a command, and only a command can answer several interrupts by their ids.
  const byId = Object.fromEntries(pauses.map((one) => [one.id, answerTo(one, said)]));
  return { denied, command: { resume: pauses.length > 1 ? byId : commandValue(answerTo(first, said), said) } };
}
