// The evidence in a run's events. The SDK keeps only the messages that stand at the end, and nothing of a run that
// breaks, so the events are read here as they were sent.
import type { Message } from '@ag-ui/client';
import type { ToolCall, ToolRequest } from '@greenroom/contracts';
import type { Agent } from '@greenroom/definitions';
import { asText, isObject, sameJson, type Json, type JsonObject } from '@greenroom/json';
import { gap } from '../acts.ts';
import type { AttemptEvent } from '../connector.ts';
import { parseJson } from '../service/bodies.ts';
import { displayIn, displayNamed, namesDisplay } from '../service/buttons.ts';
import { Leftovers } from '../service/leftovers.ts';
import { reportedInReply } from '../service/reports.ts';
import { Rounds } from '../service/rounds.ts';
import { callsIn, heldCalls, inputOf, type SeenCall, type Step } from '../service/seen-calls.ts';
import { MOST_STEPS, TOO_MANY_STEPS } from '../service/steps.ts';
import { spoken, thought } from '../speech.ts';
import { actsOfInterrupt, langGraphInterrupt, resumptionOf, standardInterrupt, type Interrupt } from './interrupts.ts';
import { callIdsIn } from './messages.ts';

interface Text {
  role: string;
  text: string;
}

/** Events that hold nothing that the customer sees or the agent does. State is the application's, not speech. */
const HARMLESS =
  /^(RUN_STARTED|RUN_ERROR|STEP_\w+|STATE_\w+|SUBAGENT_\w+|TEXT_MESSAGE_END|TOOL_CALL_END|(REASONING|THINKING)_(\w*(START|END)|ENCRYPTED_VALUE))$/;
/** LangGraph's adapter also sends these as standard events, or they steer a page. */
const HARMLESS_CUSTOM = /^(PredictState|(copilotkit_)?(manually_emit_(message|tool_call|(intermediate_)?state)|exit))$/;

const LOST_CALL =
  "The agent's stream has part of a tool call whose start it never sent. Have it send `TOOL_CALL_START` for every call.";

const textOf = (value: Json | undefined): string => (value == null ? '' : asText(value));
const objectsIn = (value: Json | undefined): JsonObject[] => (Array.isArray(value) ? value.filter(isObject) : []);

/** LangGraph's adapter copies each of its own events into a `RAW` one, beside the standard events that it makes of it. */
const isLangGraphs = (raw: Json | undefined): boolean =>
  isObject(raw) && textOf(raw.event).startsWith('on_') && 'run_id' in raw;

const isSameCall = (a: ToolRequest, b: ToolRequest): boolean => a.name === b.name && sameJson(inputOf(a), inputOf(b));

function resultOf({ content, error }: JsonObject): SeenCall['result'] {
  const output = typeof content === 'string' ? (parseJson(content) ?? content) : content;
  return { output, error: error == null ? undefined : asText(error) };
}

export class RunReader {
  readonly leftovers: Leftovers;
  /** What the run stopped to ask. */
  interrupts: Interrupt[] = [];
  private readonly items: (Text | Step)[] = [];
  private readonly texts = new Map<string, Text>();
  private readonly calls = new Map<string, SeenCall>();
  private readonly rounds = new Rounds<SeenCall>();
  /** The calls from before the latest snapshot. A result in it may have come long ago. */
  private beforeSnapshot = new Set<SeenCall>();
  private readonly answered: Set<string>;
  /** The held calls that the customer did not approve. What the agent gives as their result is only that refusal. */
  private readonly denied = new Set<SeenCall>();
  /** The message or call that a chunk without an id belongs to. */
  private readonly current = { text: '', reasoning: '', call: '' };

  /** `sent` are the messages that the run was given. */
  constructor(
    private readonly agent: Agent,
    private readonly history: readonly AttemptEvent[],
    private readonly sent: Message[],
  ) {
    this.leftovers = new Leftovers(agent, history);
    this.answered = callIdsIn(sent);
    const { denied } = resumptionOf(history);
    for (const held of heldCalls(history)) {
      const call = this.addCall({ ...held, wasHeld: true });
      if (denied.some((one) => isSameCall({ id: '', ...one }, call))) this.denied.add(call);
    }
  }

  add(event: JsonObject, rawEvent?: Json): void {
    const type = textOf(event.type);
    if (HARMLESS.test(type) || this.isFull) return undefined;
    if (/^(REASONING|THINKING_TEXT)_MESSAGE_(CONTENT|CHUNK)$/.test(type)) return this.addText(event, 'reasoning');
    switch (type) {
      case 'TEXT_MESSAGE_START':
      case 'TEXT_MESSAGE_CONTENT':
      case 'TEXT_MESSAGE_CHUNK':
        return this.addText(event, 'text');
      case 'TOOL_CALL_START':
      case 'TOOL_CALL_ARGS':
      case 'TOOL_CALL_CHUNK':
        return this.addCallPiece(event);
      case 'TOOL_CALL_RESULT':
        return this.addResult(event);
      case 'MESSAGES_SNAPSHOT':
        return this.addSnapshot(objectsIn(event.messages));
      case 'RUN_FINISHED':
        return this.addEnd(event);
      case 'CUSTOM':
        return this.addCustom(textOf(event.name), event.value ?? null, rawEvent);
      case 'RAW':
        return isLangGraphs(event.event) ? undefined : this.leftovers.findInEvent(type, event.event ?? null);
      case 'ACTIVITY_SNAPSHOT':
      case 'ACTIVITY_DELTA':
        return this.leftovers.findInEvent(textOf(event.activityType), event.content ?? event.patch ?? null);
      default:
        return this.leftovers.findInEvent(type, event);
    }
  }

  steps(): Step[] {
    const steps = this.items.flatMap((item): Step[] => {
      if (!('role' in item)) return 'kind' in item || !this.isEcho(item) ? [item] : [];
      if (!item.text) return [];
      if (item.role === 'assistant') return spoken(item.text);
      if (item.role === 'reasoning') return [thought(item.text)];
      this.leftovers.findInEvent(item.role, { text: item.text });
      return [];
    });
    const asked = this.interrupts.flatMap((one) => actsOfInterrupt(one, this.agent, this.leftovers));
    return [...steps, ...asked, ...(this.isFull ? [TOO_MANY_STEPS] : [])];
  }

  private get isFull(): boolean {
    return this.items.length + this.interrupts.length >= MOST_STEPS;
  }

  /** An agent may stream a call that Greenroom has just answered again, with that answer. */
  private isEcho(call: SeenCall): boolean {
    const thisTurn = this.history.slice(this.history.findLastIndex(({ type }) => type === 'CustomerSpoke') + 1);
    const isSame = ({ id, name, input }: ToolCall) =>
      id === call.id && name === call.name && sameJson(input, inputOf(call));
    return call.result !== undefined && callsIn(thisTurn).some(isSame);
  }

  private addText({ messageId, role, delta }: JsonObject, kind: 'text' | 'reasoning'): void {
    const key = `${kind} ${(this.current[kind] = textOf(messageId ?? this.current[kind]))}`;
    let message = this.texts.get(key);
    if (!message) {
      message = { role: kind === 'reasoning' ? kind : textOf(role ?? 'assistant'), text: '' };
      this.texts.set(key, message);
      this.items.push(message);
    }
    message.text += textOf(delta);
  }

  private addCall(call: SeenCall): SeenCall {
    this.calls.set(call.id, call);
    this.items.push(call);
    this.rounds.asked(call);
    return call;
  }

  private addCallPiece({ type, toolCallId, toolCallName, delta }: JsonObject): void {
    const id = textOf(toolCallId ?? this.current.call);
    const known = this.calls.get(id);
    const starts =
      type === 'TOOL_CALL_START' ||
      (type === 'TOOL_CALL_CHUNK' && toolCallName && (!known || known.wasHeld || known.result));
    this.current.call = id;
    const call = starts ? this.addCall({ id, name: textOf(toolCallName), arguments: '' }) : known;
    if (call) call.arguments += textOf(delta);
    else this.items.push(gap('unread', LOST_CALL, ['tools', 'routing', 'handoffs']));
  }

  private addResult(result: JsonObject): void {
    const id = textOf(result.toolCallId);
    const call = this.calls.get(id);
    if (call && !this.beforeSnapshot.has(call)) this.rounds.answered(call);
    if (call) call.result = this.denied.has(call) ? undefined : resultOf(result);
    else if (!this.answered.has(id)) this.items.push(gap('unread', LOST_CALL, ['tools', 'routing', 'handoffs']));
  }

  /** A snapshot only adds to what was streamed. It may bring earlier messages back, even under new ids. */
  private addSnapshot(messages: JsonObject[]): void {
    const { sent } = this;
    this.beforeSnapshot = new Set(this.calls.values());
    const askedAt = sent.findLastIndex(({ role }) => role === 'user');
    const asked = sent[askedAt];
    const at = messages.findLastIndex(
      ({ id, role, content }) => role === 'user' && (id === asked?.id || content === asked?.content),
    );
    const start = at < 0 ? messages.findLastIndex(({ role }) => role === 'user') : at;
    const sentTexts = new Map(sent.map(({ id, content }) => [id, content]));
    const earlier = at < 0 ? sent : sent.slice(askedAt + 1);
    const known = new Set<string>();
    for (const { content } of earlier) if (typeof content === 'string') known.add(content.trim());
    for (const { text } of this.texts.values()) {
      known.add(text.trim());
      for (const act of spoken(text)) if ('text' in act) known.add(act.text.trim());
    }
    const listed = new Set(messages.flatMap(({ toolCalls }) => objectsIn(toolCalls)).map(({ id }) => id));
    const unlisted = new Set([...this.calls.values()].filter(({ id }) => !listed.has(id)));

    // The result of a held call may be listed beside the call, before the customer's answer.
    for (const message of messages.slice(0, start + 1))
      if (this.calls.get(textOf(message.toolCallId))?.wasHeld) this.addResult(message);
    for (const message of messages.slice(start + 1)) {
      if (this.isFull) return;
      const { id, role, content } = message;
      const text = textOf(content);
      if (role === 'tool') this.addResult(message);
      else if (role === 'activity') this.leftovers.findInEvent(textOf(message.activityType), content ?? null);
      else if (role !== 'user' && role !== 'system' && role !== 'developer') {
        if (text && !known.has(text.trim()) && sentTexts.get(textOf(id)) !== text)
          this.addListedText(textOf(id), textOf(role), text);
        for (const { id: callId, function: call } of objectsIn(message.toolCalls)) {
          const { name, arguments: input } = isObject(call) ? call : {};
          this.addListedCall(
            { id: textOf(callId), name: textOf(name), arguments: textOf(input) },
            unlisted,
            at >= 0 && !sentTexts.has(textOf(id)),
          );
        }
      }
    }
  }

  private addListedText(id: string, role: string, text: string): void {
    const key = `${role === 'reasoning' ? role : 'text'} ${id}`;
    const streamed = this.texts.get(key);
    if (streamed && text.startsWith(streamed.text)) streamed.text = text;
    else {
      const message = { role, text };
      this.texts.set(streamed ? `${key} ${this.texts.size}` : key, message);
      this.items.push(message);
    }
  }

  /** `unlisted` are the streamed calls whose ids the snapshot lacks. It may hold one of them under a new id. */
  private addListedCall(call: ToolRequest, unlisted: Set<SeenCall>, isInThisTurn: boolean): void {
    const isSame = (other: ToolRequest) => isSameCall(other, call);
    const streamed = this.calls.get(call.id);
    if (streamed?.name === call.name && !streamed.arguments) streamed.arguments = call.arguments;
    if (streamed && isSame(streamed)) return;
    const renamed = [...unlisted].find(isSame);
    if (renamed && unlisted.delete(renamed)) this.calls.set(call.id, Object.assign(renamed, { id: call.id }));
    else if (streamed || !this.wasSent(call, isInThisTurn)) this.addCall({ ...call });
  }

  /** Some agents number their calls from the start in each turn, so an id alone does not show that a call is old. */
  private wasSent(call: ToolRequest, isInThisTurn: boolean): boolean {
    const { sent } = this;
    const earlier = isInThisTurn ? sent.slice(sent.findLastIndex(({ role }) => role === 'user') + 1) : sent;
    return callIdsIn(earlier).has(call.id);
  }

  private addCustom(name: string, value: Json, rawEvent?: Json): void {
    if (name === 'greenroom') this.items.push(...reportedInReply(value), ...displayIn(value, this.agent));
    else if (name === 'on_interrupt') {
      // The adapter sends a text as it is, and any other value as JSON.
      const parsed = typeof value === 'string' ? parseJson(value) : undefined;
      const id = isObject(rawEvent) ? textOf(rawEvent.id) : '';
      this.interrupts.push(langGraphInterrupt(id, parsed && typeof parsed === 'object' ? parsed : value));
    } else if (namesDisplay(name)) this.items.push(...displayNamed(name, value, this.agent));
    else if (!HARMLESS_CUSTOM.test(name)) {
      // A value that is text may be JSON, an id or words.
      const held =
        typeof value === 'string' ? (parseJson(value) ?? (/\d/.test(value) ? value : { text: value })) : value;
      this.leftovers.findInEvent(name, held);
    }
  }

  private addEnd({ outcome, result = null }: JsonObject): void {
    const listed = objectsIn(isObject(outcome) ? outcome.interrupts : []).slice(0, MOST_STEPS);
    // LangGraph's adapter may have sent each of these as an event too.
    if (listed.length)
      this.interrupts = listed.map((one) => standardInterrupt(one, (id) => this.calls.get(textOf(id))));
    this.leftovers.findWords({ result });
  }
}
