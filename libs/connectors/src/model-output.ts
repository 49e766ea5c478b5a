// What both model APIs share in turning an answer into acts.
import { FaultError, type ToolRequest } from '@greenroom/contracts';
import type { Agent } from '@greenroom/definitions';
import { asText, isObject, type Json, type JsonObject } from '@greenroom/json';
import type { Call, Redactor } from '@greenroom/models';
import type { OutboundResponse } from '@greenroom/outbound';
import { gap, unansweredWithinLimit } from './acts.ts';
import { BrokenReply, type Act, type Exchange, type Reply } from './connector.ts';
import { spokenByModel, thoughtByModel } from './model-text.ts';

export const AT_LIMIT = gap(
  'cut',
  "A reply stopped at the model's token limit. Raise the limit in the agent's `parameters`, or its context window.",
);

export const FILTERED = gap(
  'filtered',
  "The provider's content filter withheld all or part of a reply. Reword the scenario, or relax the filter.",
);

/** A word of the server's, fit for a message. It must be redacted already. */
export const label = (word: Json | undefined): string =>
  `\`${asText(word ?? 'none')
    .slice(0, 60)
    .toWellFormed()}\``;

export const notWhole = (why: string): Act =>
  gap('cut', `A reply ended ${why}, so it may not be whole. Check the logs of the agent's server.`);

export const unread = (what: string): Act =>
  gap('unread', `A reply held ${what}, which Greenroom cannot read. Have the agent send only text and function calls.`);

const THOUGHT_PARTS = new Set<Json | undefined>(['thinking', 'reasoning', 'reasoning_text', 'summary_text']);
const TEXT_PARTS = new Set<Json | undefined>(['text', 'output_text', 'refusal', undefined]);
const CALL_PARTS = new Set<Json | undefined>(['tool_use', 'tool_call', 'function_call', 'function']);
/** Encrypted thinking, and Mistral's citations. */
const SILENT_PARTS = new Set<Json | undefined>(['redacted_thinking', 'reference']);

export const isCallPart = (part: Json): boolean => isObject(part) && CALL_PARTS.has(part.type);

/** The words of a model's thinking, in any provider's layout. */
export function thinkingIn(value: Json | undefined): string {
  if (Array.isArray(value)) return value.map(thinkingIn).filter(Boolean).join('\n');
  if (!isObject(value)) return typeof value === 'string' ? value : '';
  return thinkingIn([value.thinking, value.summary, value.text, value.content].filter((part) => part !== undefined));
}

/** A call in any of the layouts of the two APIs, or Anthropic's. */
export function requestIn(call: Json, fallbackId: string): ToolRequest | undefined {
  if (!isObject(call)) return undefined;
  const called = call.function ?? call.custom ?? call;
  if (!isObject(called) || typeof called.name !== 'string') return undefined;
  const input = called.arguments ?? called.input ?? called.args ?? {};
  return { id: asText(call.call_id || call.id || fallbackId), name: called.name, arguments: asText(input) };
}

/** Gathers the acts and calls of one answer. It takes any JSON, since it also reads answers that broke off. */
export class ModelOutput {
  readonly calls: ToolRequest[] = [];
  private readonly gaps = new Map<string, Act>();
  private readonly steps: Act[] = [];
  private readonly unanswered = unansweredWithinLimit();
  private ownTool?: string;

  constructor(private readonly redactor: Redactor) {}

  /** Gaps come first, so that a reply's last words stay its last act. */
  get acts(): Act[] {
    return this.gaps.size ? [...this.gaps.values(), ...this.steps] : this.steps;
  }

  add(...acts: Act[]): void {
    for (const act of acts) {
      if (act.kind === 'gap') this.gaps.set(act.gap.message, act);
      else this.steps.push(act);
    }
  }

  think(thinking: Json | undefined): void {
    const text = thinkingIn(thinking).trim();
    if (text) this.add(...thoughtByModel(text));
  }

  say(text: string): void {
    if (text) this.add(...spokenByModel(text));
  }

  call(call: Json, fallbackId = `call_${this.calls.length}`): void {
    const request = requestIn(call, fallbackId);
    if (request) this.calls.push(request);
    else this.add(unread('a tool call without a name'));
  }

  /** A tool that the provider's side runs, or that only the agent's own code could. */
  callOwn(call: JsonObject): void {
    this.ownTool ??= label(call.type);
    const request = requestIn({ ...call, name: asText(call.name ?? call.type ?? 'tool') }, 'own');
    if (!request) return this.add(unread('a tool call without a name'));
    const act = this.unanswered(request);
    const wasRun = call.type !== 'mcp_approval_request';
    this.add(wasRun ? { ...act, call: { ...act.call, origin: 'observed', output: call.output } } : act);
  }

  /** A message's content. Its parts are joined, as a customer sees them. Calls among them are left to the caller. */
  content(content: Json | undefined): void {
    if (typeof content === 'string') return this.say(content);
    let text = '';
    for (const part of [content ?? []].flat()) {
      const {
        type,
        thought: isThought,
        refusal,
        text: words = refusal,
      } = isObject(part) ? part : ({ text: part } as JsonObject);
      if (THOUGHT_PARTS.has(type) || isThought === true) this.think(part);
      else if (TEXT_PARTS.has(type) && typeof words === 'string') text += words;
      else if (!SILENT_PARTS.has(type) && !CALL_PARTS.has(type)) this.add(unread(`a part of type ${label(type)}`));
    }
    // A key may have been split between parts.
    this.say(this.redactor.json(text));
  }

  /** A stored prompt or a proxy can add tools that the request does not name. */
  assertMocked({ toolsMocked }: Pick<Agent, 'toolsMocked'>, durationMs: number): void {
    if (!this.ownTool || toolsMocked === false) return;
    const message = `The agent used a tool that Greenroom cannot mock (${this.ownTool}). Remove it, or set \`toolsMocked: false\`.`;
    throw new BrokenReply({ source: 'agent', kind: 'misbehaviour', message }, { acts: this.unfinished(), durationMs });
  }

  /** The acts of a reply whose calls will get no answer. */
  unfinished(): Act[] {
    return [...this.acts, ...this.calls.map(this.unanswered)];
  }
}

/**
 * Asks a model agent. Failed tries count as its time, apart from those that a rate limit refused. A try is repeated
 * only if it said and asked for nothing: otherwise the next answer would erase what may be a violation.
 */
export async function askModel<Answer extends Pick<Reply, 'durationMs'>>(
  { meter, signal, headers, onRequest }: Exchange,
  ask: (call: Call) => Promise<Answer>,
  readBroken: (response: OutboundResponse) => ModelOutput,
): Promise<Answer> {
  let failedMs = 0;
  let acts: Act[] = [];
  const onFailedTry: Call['onFailedTry'] = ({ kind, durationMs, response }) => {
    acts = response ? readBroken(response).unfinished() : [];
    const isEmpty = acts.every((act) => act.kind === 'thought' || (act.kind === 'say' && !act.text.trim()));
    if (kind !== 'rate_limited' || !isEmpty) failedMs += durationMs;
    return isEmpty;
  };
  try {
    const answer = await ask({ role: 'agent', meter, signal, headers, onRequest, onFailedTry });
    answer.durationMs += Math.round(failedMs);
    return answer;
  } catch (error) {
    if (!(error instanceof FaultError) || (!acts.length && error.fault.kind !== 'outage')) throw error;
    throw new BrokenReply(error.fault, { acts, durationMs: Math.round(failedMs) });
  }
}
