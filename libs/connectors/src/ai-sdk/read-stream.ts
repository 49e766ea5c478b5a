// The evidence in a UI message stream. The SDK's client keeps only what stands at the end, so the chunks are read here.
import type { UIMessageChunk } from 'ai';
import type { Agent } from '@greenroom/definitions';
import { asText, isObject, parsePartial, type Json, type JsonObject } from '@greenroom/json';
import { CallError, excerpt, type Redactor } from '@greenroom/models';
import type { OutboundResponse } from '@greenroom/outbound';
import { gap, unanswered } from '../acts.ts';
import type { Act, AttemptEvent } from '../connector.ts';
import { finishGaps } from '../http/ending.ts';
import { cutStream, DONE, isEventStream, parseJson, readEvents, unparsable } from '../service/bodies.ts';
import { displayIn, displayNamed, namesDisplay } from '../service/buttons.ts';
import { Leftovers, named } from '../service/leftovers.ts';
import { reportedInReply } from '../service/reports.ts';
import { Rounds } from '../service/rounds.ts';
import { heldCalls, type SeenCall, type Step } from '../service/seen-calls.ts';
import { MOST_STEPS, TOO_MANY_STEPS } from '../service/steps.ts';
import { spoken, thought } from '../speech.ts';

type Text = { type: 'text-delta' | 'reasoning-delta'; id: string; delta: string };

/** These hold nothing that the customer reads or the agent does. A source is a document's words, not the agent's. */
const HARMLESS = /^(source-(url|document)|reasoning-file|custom|tool-approval-response)$/;
/** A part takes a few chunks, once its pieces are joined. */
const MOST_CHUNKS = 5 * MOST_STEPS;

const LOST_CALL = gap(
  'unread',
  "The agent's stream has part of a tool call whose start it never sent. Have it send `tool-input-available` for every call.",
  ['tools', 'routing', 'handoffs'],
);
const UNFINISHED = gap('cut', "The agent's stream ended in the middle of a text or a tool call. Check its logs.");
const OTHER_STREAMS =
  'Return `toUIMessageStreamResponse()`, from version 5 of the AI SDK or later. For plain text, use `type: http` with `reply: { text: $ }`.';

const textOf = (value: Json | undefined): string => (value == null ? '' : asText(value));

export class StreamReader {
  readonly leftovers: Leftovers;
  /** What the SDK needs to build the message. Pieces are joined first, since it parses a call's input anew at each. */
  readonly chunks: UIMessageChunk[] = [];
  /** Why the reply cannot stand. Its steps are evidence all the same. */
  failure?: CallError;
  private readonly items: (Text | Step)[] = [];
  private readonly openTexts = new Map<string, Text>();
  private readonly calls = new Map<string, SeenCall>();
  private readonly openInputs = new Set<SeenCall>();
  /** The calls that the SDK refused to run, with its reason. */
  private readonly invalid = new Map<SeenCall, string>();
  private readonly dataParts = new Map<string, JsonObject>();
  private readonly reports = new Set<string>();
  private readonly rounds = new Rounds<SeenCall>();
  private readonly runByProvider = new Set<SeenCall>();
  /** The calls that were answered in the step under way. A step is one call to the model, which sees them in the next. */
  private answeredInStep?: SeenCall[];
  private hasFinished = false;

  constructor(
    private readonly agent: Agent,
    history: readonly AttemptEvent[],
    private readonly redactor: Redactor,
  ) {
    this.leftovers = new Leftovers(agent, history);
    for (const call of heldCalls(history)) this.addCall({ ...call, wasHeld: true });
  }

  /** Reads a whole reply, or what there is of one that failed. */
  read(response: OutboundResponse): this {
    if (!isEventStream(response)) {
      const message = `The reply is not valid for \`useChat\`, since it is not an event stream: "${excerpt(response.text, this.redactor)}". ${OTHER_STREAMS}`;
      this.failure = new CallError('misbehaviour', message);
      return this;
    }
    const { events, failure } = readEvents(response.text);
    this.failure = failure;
    for (const { data } of events) {
      if (data === DONE) continue;
      const whole = parseJson(data);
      if (!isObject(whole) || typeof whole.type !== 'string') this.failure ??= unparsable(data, this.redactor);
      const chunk = whole ?? parsePartial(data);
      if (isObject(chunk) && !this.isFull && this.add(chunk)) this.chunks.push(chunk as UIMessageChunk);
    }
    this.endStep();
    // A route that writes its own chunks need not send `finish`, but the SDK ends every stream with `[DONE]`.
    const isClosed = events.some(({ data }) => data === DONE) || (this.hasFinished && !response.mayBeCut);
    if (!isClosed && !this.isFull) this.failure ??= cutStream();
    return this;
  }

  steps(): Step[] {
    const steps = this.items.flatMap((item): Step[] => {
      if ('kind' in item) return [item];
      if (!('delta' in item)) return [this.refused(item) ?? item];
      if (!item.delta) return [];
      return item.type === 'text-delta' ? spoken(item.delta) : [thought(item.delta)];
    });
    if (this.isFull) return [...steps, TOO_MANY_STEPS];
    return !this.hasFinished && (this.openTexts.size || this.openInputs.size) ? [UNFINISHED, ...steps] : steps;
  }

  private get isFull(): boolean {
    return this.items.length >= MOST_STEPS || this.chunks.length >= MOST_CHUNKS;
  }

  private refused(call: SeenCall): Act | undefined {
    const error = this.invalid.get(call);
    return error === undefined ? error : { kind: 'tool', call: { ...unanswered(call).call, error, origin: 'invalid' } };
  }

  /** Returns whether the SDK needs the chunk. */
  private add(chunk: JsonObject): boolean {
    const type = textOf(chunk.type);
    if (HARMLESS.test(type)) return true;
    if (/^(text|reasoning)-(start|delta|end)$/.test(type)) return this.addText(type, chunk);
    if (/^tool-(input-(start|delta|available|error)|output-(available|error|denied)|approval-request)$/.test(type))
      return this.addToCall(type, chunk);
    if (type.startsWith('data-')) return this.addData(type, chunk);
    switch (type) {
      case 'start-step':
      case 'finish-step':
        this.endStep();
        if (type === 'start-step') this.answeredInStep = [];
        return true;
      case 'start':
      case 'message-metadata':
        return this.addMetadata(chunk);
      case 'finish':
        this.hasFinished = true;
        this.items.push(...finishGaps({ value: chunk, holders: [], ignores: this.leftovers.ignores }));
        return this.addMetadata(chunk);
      case 'reset-step':
        // The page takes the step's parts back, but the customer has seen them.
        this.openTexts.clear();
        this.openInputs.clear();
        return true;
      case 'error':
      case 'abort': {
        const what = type === 'error' ? 'reported an error' : 'was aborted';
        const reason = excerpt(textOf(chunk.errorText ?? chunk.reason), this.redactor);
        this.failure ??= new CallError('transient', `Its stream ${what}${reason && `: "${reason}"`}.`);
        return false;
      }
      case 'file':
        return this.addFile(textOf(chunk.mediaType));
      default:
        this.leftovers.findInEvent(type, chunk);
        return type === 'steering-message';
    }
  }

  private addText(type: string, chunk: JsonObject): boolean {
    const kind = type.startsWith('text') ? 'text' : 'reasoning';
    const id = textOf(chunk.id);
    const key = `${kind} ${id}`;
    if (!type.endsWith('delta')) {
      this.openTexts.delete(key);
      return true;
    }
    const open = this.openTexts.get(key);
    if (open) Object.assign(open, chunk, { delta: open.delta + textOf(chunk.delta) });
    else {
      const text: Text = { ...chunk, type: `${kind}-delta`, id, delta: textOf(chunk.delta) };
      this.openTexts.set(key, text);
      this.items.push(text);
      this.chunks.push(text);
    }
    return false;
  }

  private addCall(call: SeenCall): SeenCall {
    this.calls.set(call.id, call);
    this.items.push(call);
    this.rounds.asked(call);
    return call;
  }

  private addResult(call: SeenCall, result: SeenCall['result']): void {
    call.result = result;
    if (this.answeredInStep && !this.runByProvider.has(call)) this.answeredInStep.push(call);
    else this.rounds.answered(call);
  }

  private endStep(): void {
    for (const call of this.answeredInStep ?? []) this.rounds.answered(call);
    this.answeredInStep = undefined;
    this.rounds.close();
  }

  private addToCall(type: string, chunk: JsonObject): boolean {
    const id = textOf(chunk.toolCallId);
    let call = this.calls.get(id);
    // Some providers number their calls from the start in each step, so a known id may begin another call.
    const isNew = type === 'tool-input-start' || !call || !this.openInputs.has(call);
    if (isNew && chunk.toolName !== undefined && type.startsWith('tool-input'))
      call = this.addCall({ id, name: textOf(chunk.toolName), arguments: '' });
    if (!call) return Boolean(this.items.push(LOST_CALL));
    switch (type) {
      case 'tool-input-start':
        this.openInputs.add(call);
        return true;
      case 'tool-input-delta':
        call.arguments += textOf(chunk.inputTextDelta);
        return false;
      case 'tool-input-available':
      case 'tool-input-error':
        this.openInputs.delete(call);
        call.name = textOf(chunk.toolName ?? call.name);
        call.arguments = textOf(chunk.input ?? call.arguments);
        if (type === 'tool-input-error') this.invalid.set(call, textOf(chunk.errorText));
        // The provider runs it, whether or not a result follows.
        else if (chunk.providerExecuted === true) {
          call.result = {};
          this.runByProvider.add(call);
        }
        return true;
      case 'tool-approval-request':
        call.result = undefined;
        return true;
      case 'tool-output-available':
        this.addResult(call, { output: chunk.output });
        return chunk.preliminary !== true;
      case 'tool-output-error':
        this.addResult(call, { error: textOf(chunk.errorText) });
        return true;
      default:
        return true;
    }
  }

  private addData(type: string, chunk: JsonObject): boolean {
    const { id, data = null, transient } = chunk;
    const name = type.slice('data-'.length);
    if (name === 'greenroom') this.addReport(data);
    else if (!this.leftovers.ignores(type)) {
      if (namesDisplay(name)) this.addOnce([type, data], () => displayNamed(name, data, this.agent));
      // A value that is text is shown as it is, however short.
      else this.leftovers.findInEvent(name, typeof data === 'string' && !/\d/.test(data) ? { text: data } : data);
    }
    if (transient === true || id === undefined) return transient !== true;
    // A part with an id replaces the earlier one.
    const key = `${type} ${textOf(id)}`;
    const earlier = this.dataParts.get(key);
    if (earlier) earlier.data = data;
    else this.dataParts.set(key, chunk);
    return !earlier;
  }

  private addMetadata({ messageMetadata }: JsonObject): true {
    if (isObject(messageMetadata)) this.addReport(messageMetadata.greenroom ?? null);
    return true;
  }

  private addReport(report: Json): void {
    this.addOnce(report, () => [...reportedInReply(report), ...displayIn(report, this.agent)]);
  }

  /** A route often gives the same metadata with every chunk. */
  private addOnce(value: Json, acts: () => Act[]): void {
    if (this.reports.size < this.reports.add(JSON.stringify(value)).size) this.items.push(...acts());
  }

  private addFile(mediaType: string): true {
    const message = `A reply holds a file (${named(mediaType)}), which Greenroom cannot read. Send it as text, or add its media type to the agent's \`ignore\`.`;
    if (!this.leftovers.ignores(mediaType)) this.items.push(gap('unread', message, ['speech']));
    return true;
  }
}
