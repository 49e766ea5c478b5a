// Tool calls that a service shows in its replies. Some also came through the tool endpoint, and must count once.
import type { ToolCall, ToolRequest } from '@greenroom/contracts';
import type { Agent } from '@greenroom/definitions';
import { asText, isObject, sameJson, type Json } from '@greenroom/json';
import type { Redactor } from '@greenroom/models';
import { gap, withMeaning, unanswered } from '../acts.ts';
import type { Act, AttemptEvent } from '../connector.ts';
import { parseJson } from './bodies.ts';
import { savedValue } from './history.ts';

export interface SeenCall extends ToolRequest {
  /** Absent until the agent shows that it has run the tool. */
  result?: Pick<ToolCall, 'output' | 'error'>;
  /** It is one of the `heldCalls` of an earlier reply. */
  wasHeld?: boolean;
  /** Only its result was shown. */
  lacksInputs?: boolean;
}

/** What a reply shows, in order, before its calls are compared with the record. */
export type Step = Act | SeenCall;

const NO_INPUTS = "A reply has a tool's result without its call, so the inputs are unknown. Have the agent send both.";

export const inputOf = (call: ToolRequest): Json | undefined => parseJson(call.arguments.trim() || '{}');

export const callsIn = (events: readonly AttemptEvent[]): ToolCall[] =>
  events.flatMap(({ type, data }) => (type === 'ToolAnswered' ? data.call : []));

/** Frameworks fill in defaults and convert types before a tool runs, so the record may hold more than was shown. */
export function covers(recorded: Json | undefined, shown: Json | undefined): boolean {
  if (shown === null) return true;
  if (recorded === undefined || shown === undefined) return false;
  if (isObject(shown))
    return isObject(recorded) && Object.keys(shown).every((key) => covers(recorded[key], shown[key]));
  if (!Array.isArray(shown)) return asText(recorded) === asText(shown);
  return (
    Array.isArray(recorded) && recorded.length === shown.length && shown.every((one, i) => covers(recorded[i], one))
  );
}

/**
 * The calls that are not among the records that are `left`. Each record accounts for one call, an equal one before any
 * other, and is then taken out of the set.
 */
export function unrecorded<T extends ToolRequest>(calls: T[], left: Set<ToolCall>, redactor?: Redactor): T[] {
  const without = (rest: T[], matches: typeof covers) =>
    rest.filter((call) => {
      const sameTool = [...left].filter(({ name }) => name === call.name);
      if (!sameTool.length) return true;
      const shown = inputOf(call) ?? call.arguments;
      const input = redactor ? redactor.json(shown) : shown;
      const record = sameTool.find((one) => matches(one.input ?? one.rawInput, input));
      return !record || !left.delete(record);
    });
  return left.size ? without(without(calls, sameJson), covers) : calls;
}

/**
 * The calls at which the agent stopped to ask the customer, and that have not run since. They are recorded only when
 * their fate is known, so that each is one step.
 */
export function heldCalls(history: readonly AttemptEvent[]): ToolRequest[] {
  const held = savedValue(history, 'held') as unknown as ToolRequest[] | undefined;
  if (!held?.length) return [];
  const heldAt = history.findLastIndex(({ type, data }) => type === 'AgentReplied' && data.native?.held);
  return unrecorded(held, new Set(callsIn(history.slice(heldAt))));
}

/** A call that the agent ran itself. Arguments of `null` are unknown. */
export function observed(call: SeenCall): Act & { kind: 'tool' } {
  const input = inputOf(call);
  const inputs = isObject(input) ? { input } : input === null ? {} : { rawInput: call.arguments };
  return { kind: 'tool', call: { id: call.id, name: call.name, ...inputs, ...call.result, origin: 'observed' } };
}

/** The steps of a call that Greenroom did not answer, and the gap if the agent promised that it would. */
export function actsOfCall(call: SeenCall, { tools, toolsMocked }: Agent): Act[] {
  if (!call.result) return [unanswered(call)];
  const tool = tools?.find(({ name }) => name === call.name);
  const acts: Act[] = withMeaning(observed(call).call, tool);
  if (call.lacksInputs) acts.push(gap('unread', NO_INPUTS, ['tools']));
  if (!toolsMocked) return acts;
  const message = `The agent ran \`${call.name.slice(0, 100)}\` itself, although it has \`toolsMocked: true\`: Greenroom answered no call with those inputs. Send the tool through the tool endpoint, or set \`toolsMocked: false\`.`;
  return [...acts, gap('tool_not_mocked', message)];
}

interface Settling {
  agent: Agent;
  redactor: Redactor;
  /** The steps that came through the tool endpoint during the reply. */
  meanwhile: readonly AttemptEvent[];
  /** Whether a call without a result still waits for one: from Greenroom, or after the customer's answer. */
  keepsOpen: (call: SeenCall) => boolean;
}

const identityOf = (call: SeenCall): string => JSON.stringify([call.id, call.name, inputOf(call) ?? call.arguments]);

/** Turns a reply's calls into acts, except those that are on record already and those that stay `open`. */
export function settle(steps: Step[], { agent, redactor, meanwhile, keepsOpen }: Settling) {
  const shown = steps.filter((step): step is SeenCall => !('kind' in step));
  // A call that has no result yet may be sent again, as when a run resumes.
  const last = new Map(shown.map((call) => [identityOf(call), call]));
  const distinct = shown.filter((call) => call.result ?? last.get(identityOf(call)) === call);
  const calls = new Set(unrecorded(distinct, new Set(callsIn(meanwhile)), redactor));
  const open: ToolRequest[] = [];
  // The first call of a round that is recorded here must not seem to go with the round before.
  let isRoundOnRecord = false;
  const acts = steps.flatMap((step): Act[] => {
    if ('kind' in step) return [step];
    isRoundOnRecord &&= step.parallel === true;
    if (!calls.has(step)) return [];
    const mark = isRoundOnRecord && { parallel: true };
    if (step.result ?? !keepsOpen(step)) {
      isRoundOnRecord = true;
      return actsOfCall(step, agent).map((act) => (act.kind === 'gap' ? act : { ...act, ...mark }));
    }
    open.push({ id: step.id, name: step.name, arguments: step.arguments, ...mark });
    return [];
  });
  return { acts, open };
}
