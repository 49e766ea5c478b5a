import type { Message, Part } from '@a2a-js/sdk';
import type { ToolRequest } from '@greenroom/contracts';
import type { Agent } from '@greenroom/definitions';
import { asText, isObject, type Json, type JsonObject } from '@greenroom/json';
import { gap } from '../acts.ts';
import { cardsAsActs, displayIn, namesDisplay } from '../service/buttons.ts';
import { callShapesIn, isAboutTools, isThinking, named } from '../service/leftovers.ts';
import { reportedInReply } from '../service/reports.ts';
import { Rounds } from '../service/rounds.ts';
import { observed, type SeenCall, type Step } from '../service/seen-calls.ts';
import { MOST_STEPS, TOO_MANY_STEPS } from '../service/steps.ts';
import { spoken, thought } from '../speech.ts';
import { ADK_CONFIRMATION, callToConfirm } from './confirmations.ts';

/** A message or an artifact. */
export type Piece = Pick<Message, 'parts' | 'metadata'>;

/** The tool by which Google ADK moves between its own agents. It cannot be mocked, and touches nothing outside. */
const ADK_TRANSFER = 'transfer_to_agent';

/** Google ADK marks what a part is. Its early releases left out the prefix. */
const markOf = ({ metadata }: Part): unknown => metadata?.adk_type ?? metadata?.type;

/** Turns the parts of one turn into steps. Google ADK's marks are those of its `a2a/converters/part_converter.py`. */
export class PartReader {
  readonly steps: Step[] = [];
  /** The calls that wait for the customer's approval, by the id of each request. */
  readonly confirming = new Map<string, SeenCall>();
  /** The calls that have no result yet. */
  private waiting: SeenCall[];
  private readonly reports = new Set<string>();
  private readonly rounds = new Rounds<SeenCall>();
  private text = '';

  /** `denied` are the ids of the `held` calls that the customer did not approve. */
  constructor(
    private readonly agent: Agent,
    held: ToolRequest[],
    private readonly denied: string[],
  ) {
    this.waiting = held.map((call) => ({ ...call, wasHeld: true }));
    this.steps.push(...this.waiting);
  }

  add({ parts, metadata }: Piece): void {
    const report = JSON.stringify([metadata?.greenroom]);
    const isNew = this.reports.size < this.reports.add(report).size;
    if (parts.length || isNew) this.steps.push(...reportedInReply(metadata?.greenroom));
    for (const part of parts) if (this.steps.length < MOST_STEPS) this.addPart(part);
    this.push(...(isNew ? displayIn(metadata?.greenroom, this.agent) : []));
    if (this.steps.length >= MOST_STEPS && this.steps.at(-1) !== TOO_MANY_STEPS) this.push(TOO_MANY_STEPS);
  }

  /** Text parts in a row are one message, which any other step ends. */
  private push(...steps: Step[]): void {
    if (this.text) this.steps.push(...spoken(this.text));
    this.text = '';
    this.steps.push(...steps);
  }

  private readonly ignores = (name: unknown): boolean => this.agent.ignore?.some((one) => one === name) === true;

  private addPart(part: Part): void {
    const { content, metadata, mediaType } = part;
    if (this.ignores(mediaType) || this.ignores(markOf(part))) return;
    if (content?.$case === 'text') {
      if (metadata?.adk_thought === true || metadata?.thought === true) this.addThought(content.value);
      else this.text += content.value;
    } else if (content?.$case === 'data') this.addData(content.value as Json, part);
    else if (content?.$case === 'raw' && /^text\/(plain|markdown)\b/.test(mediaType)) {
      this.push(...spoken(content.value.toString()));
    } else {
      const what = `${content ? 'a file' : 'a part of an unknown kind'}${mediaType && ` (${named(mediaType)})`}`;
      const message = `A reply holds ${what}, which Greenroom cannot read. Send it as text, or add its media type to the agent's \`ignore\`.`;
      this.steps.push(gap('unread', message, content ? ['speech'] : undefined));
    }
  }

  /** A streamed artifact has a part for each few words. */
  private addThought(text: string): void {
    const last = this.steps.at(-1);
    if (last && 'kind' in last && last.kind === 'thought') last.text += text;
    else this.steps.push(thought(text));
  }

  private addData(data: Json, part: Part): void {
    const fields = isObject(data) ? data : {};
    const mark = markOf(part);
    const id = asText(fields.id ?? '');
    // Code and Gemini's built-in tools are run by the provider. Their results add nothing that a check could name.
    if (mark === 'executable_code') return this.push({ id, name: mark, arguments: asText(data), result: {} });
    if (mark === 'tool_call' && typeof fields.toolType === 'string')
      return this.push({ id, name: fields.toolType, arguments: asText(fields.args ?? {}), result: {} });
    if (mark === 'code_execution_result' || mark === 'tool_response') return undefined;

    if (fields.type === 'AdaptiveCard') return this.push(...cardsAsActs(data, this.agent));
    const keys = Object.keys(fields);
    if (keys.length && keys.every(namesDisplay)) return this.push(...displayIn(fields, this.agent));

    const isResult = mark === 'function_response' || (typeof fields.name === 'string' && 'response' in fields);
    if (isResult) return this.addResult(id, fields);
    const isMarked = typeof mark === 'string' && isAboutTools(mark);
    const calls = callShapesIn(data, this.ignores, isMarked ? 'functionCall' : '')
      .take(MOST_STEPS)
      .toArray();
    for (const call of calls) this.addCall(call);
    if (calls.length && (isMarked || 'name' in fields || keys.length === 1)) return undefined;
    if (isThinking(data) && isObject(data)) return this.push(thought(asText(data)));
    if (!calls.length && !isMarked && !isAboutTools(fields) && !part.metadata?.adk_type)
      return this.push(...spoken(asText(data)));
    const message =
      "A reply has a data part that is neither plain data nor a call that Greenroom can read. Send its text and its calls in parts of their own, or add its type to the agent's `ignore`.";
    return this.push(gap('unread', message));
  }

  private addCall(call: SeenCall): void {
    if (call.name === ADK_TRANSFER) {
      const act = observed(call);
      return this.push(act, ...reportedInReply({ specialist: act.call.input?.agent_name }));
    }
    const original = callToConfirm(call);
    if (original) return this.addConfirmation(call.id, original);
    // The message of a task that waits for input repeats the call that it waits at.
    if (
      call.id &&
      this.waiting.some(
        ({ id, name, arguments: input }) => id === call.id && name === call.name && input === call.arguments,
      )
    )
      return undefined;
    this.waiting.push(call);
    this.rounds.asked(call);
    return this.push(call);
  }

  private addConfirmation(id: string, original: ToolRequest): void {
    const shown = this.steps.find((step): step is SeenCall => !('kind' in step) && step.id === original.id);
    if (shown?.wasHeld) return;
    if (!shown) this.addCall(original);
    this.confirming.set(id, Object.assign(shown ?? original, { result: undefined }));
  }

  private addResult(id: string, { name, response }: JsonObject): void {
    // What ADK gives for a call that waits, or was refused, only says so.
    const hasNotRun = this.denied.includes(id) || this.confirming.values().some((call) => call.id === id);
    if (name === ADK_TRANSFER || name === ADK_CONFIRMATION || hasNotRun) return;
    const call = this.waiting.find((one) => one.name === name && (!id || !one.id || one.id === id));
    this.waiting = this.waiting.filter((one) => one !== call);
    if (call) this.rounds.answered(call);
    if (call) call.result = { output: response };
    else this.push({ id, name: asText(name ?? ''), arguments: '', result: { output: response }, lacksInputs: true });
  }
}
