import { CHARACTERS_PER_TOKEN, type Tokens } from '@greenroom/contracts';
import { milliseconds } from '@greenroom/duration';
import { OutboundError, type HttpClient, type OutboundRequest, type OutboundResponse } from '@greenroom/outbound';
import { withInlineValues } from '@greenroom/secrets';
import { observer, type ChatCall, type ChatResult } from '@greenroom/telemetry';
import type { Call, ChatTarget } from './chat.ts';
import { apiUrl, requestHeaders } from './endpoint.ts';
import type { Pacer } from './pacer.ts';
import { Redactor } from './redactor.ts';
import { diagnose } from './refusals.ts';
import { retrying } from './retry.ts';
import { sentRequest, type Received } from './sent-request.ts';
import { CallError, ErrorAnswer, callErrorOfError, callErrorOfResponse } from './call-error.ts';

const DEFAULT_TIMEOUT = '120s';
/** Each token of a stream comes in an envelope of a few hundred bytes. */
const MAX_STREAM_BYTES = 32 * 2 ** 20;

/** For the customer, the judge and simulated tools, whose answers are stored and sent on. The simulator bounds the agent. */
const MAX_CHARACTERS = 1_000_000;

/** Others write what is in these, so a reference to a secret there must stay text. */
const CONVERSATION_FIELDS = ['messages', 'input', 'instructions'];

export const tokenCount = (tokens: unknown): number =>
  Number.isSafeInteger(tokens) ? Math.max(0, tokens as number) : 0;

/** What an answer says about itself. It counts even when the answer proves unusable. */
interface Receipt extends Pick<Received, 'id' | 'model'> {
  tokens: { input?: unknown; output?: unknown; total?: unknown; cached?: unknown };
  /** What the model wrote, in any shape. */
  written: unknown;
}

/** One of a model's APIs. `parse` reads what it can, and `answerOf` throws a `CallError` if that is no answer. */
export interface ModelApi<Parsed, Answer> {
  path: string;
  /** Recognises the end of a stream. */
  until: OutboundRequest['until'];
  parse(response: OutboundResponse): Parsed;
  receiptOf(parsed: Parsed): Receipt;
  answerOf(parsed: Parsed, response: OutboundResponse, redactor: Redactor): Answer;
}

type Said = Pick<ChatResult, 'text' | 'finishReason'>;
/** `durationMs` is of the request that was answered, without waits and failed tries. */
type Measured<Answer> = Answer & ChatResult & { durationMs: number; garbled?: string };

function tokensOf({ tokens: { input, output, total } }: Receipt) {
  const promptTokens = tokenCount(input);
  // Gemini bills its thinking as output, but counts it only in the total.
  const rest = promptTokens && tokenCount(total) - promptTokens;
  return { promptTokens, completionTokens: Math.max(tokenCount(output), rest) };
}

const withSecrets = (request: Record<string, unknown>, values: Record<string, string>) =>
  Object.fromEntries(
    Object.entries(request).map(([field, value]) => [
      field,
      CONVERSATION_FIELDS.includes(field) ? value : withInlineValues(value, values),
    ]),
  );

/** Tokens that a server does not report are estimated, or no budget would ever bind. */
function charge(
  meter: Tokens,
  tokens: ReturnType<typeof tokensOf>,
  body: string,
  { written, tokens: reported }: Receipt,
): void {
  const estimate = (text: string) => Math.ceil(text.length / CHARACTERS_PER_TOKEN);
  const isUnreported = !tokens.promptTokens && Boolean(written);
  if (isUnreported) meter.estimated = true;
  meter.input += isUnreported ? estimate(body) : tokens.promptTokens;
  const cached = Math.min(tokenCount(reported.cached), tokens.promptTokens);
  if (cached) meter.cachedInput = (meter.cachedInput ?? 0) + cached;
  meter.output +=
    isUnreported && !tokens.completionTokens ? estimate(JSON.stringify(written)) : tokens.completionTokens;
}

/** Sends requests to one model, on any of its APIs: paced, retried, metered, traced and reported. */
export class ModelConnection {
  readonly redactor: Redactor;
  private readonly headers: Record<string, string>;
  private readonly inlineValues?: Record<string, string>;
  private readonly timeoutMs: number;
  private readonly urls: Record<string, URL> = {};

  constructor(
    private readonly target: ChatTarget,
    private readonly http: HttpClient,
    private readonly pacer: Pacer,
  ) {
    this.redactor = Redactor.of(target);
    this.headers = requestHeaders(target);
    if (Object.keys(target.inlineValues ?? {}).length) this.inlineValues = target.inlineValues;
    this.timeoutMs = milliseconds(target.timeout ?? DEFAULT_TIMEOUT);
  }

  /** Throws a `Refusal` when the model's address is not one. */
  urlOf(path: string): URL {
    return (this.urls[path] ??= apiUrl(this.target.baseUrl, path));
  }

  /** `messages` are for the trace. Every failure is a `FaultError`. */
  post<Parsed, Answer extends Said>(
    api: ModelApi<Parsed, Answer>,
    request: Record<string, unknown>,
    messages: ChatCall['messages'],
    call: Call,
  ): Promise<Measured<Answer>> {
    const { role, signal } = call;
    const { model, parameters = {} } = this.target;
    const recorded = JSON.stringify(request);
    const body = this.inlineValues ? JSON.stringify(withSecrets(request, this.inlineValues)) : recorded;
    const observed = { role, url: this.urlOf(api.path), model, messages };
    let isLastTry = false;
    return retrying({ role, signal, pacer: this.pacer, isLastTry: () => isLastTry }, async () => {
      const received: Received = {};
      const startedAt = performance.now();
      try {
        const answer = await observer.chat(observed, () => this.postOnce(api, body, received, call));
        // Only the agent's answers are evidence, and keep their marks until they are recorded.
        return role === 'agent' ? answer : this.redactor.plain(answer);
      } catch (error) {
        const durationMs = performance.now() - startedAt;
        if (error instanceof OutboundError) received.response = error.received;
        const kind = callErrorOfError(error)?.kind;
        if (kind) isLastTry = call.onFailedTry?.({ kind, durationMs, response: received.response }) === false;
        throw error instanceof ErrorAnswer ? diagnose(error, request, parameters, this.redactor) : error;
      } finally {
        call.onRequest?.(sentRequest(role, recorded, received, this.redactor));
      }
    });
  }

  private async postOnce<Parsed, Answer extends Said>(
    api: ModelApi<Parsed, Answer>,
    body: string,
    received: Received,
    { role, meter, signal, headers }: Call,
  ): Promise<Measured<Answer>> {
    if (meter) meter.calls++;
    const response = await this.http.request({
      url: this.urlOf(api.path),
      headers: headers ? { ...headers, ...this.headers } : this.headers,
      body,
      signal,
      timeoutMs: this.timeoutMs,
      maxBytes: this.target.stream ? MAX_STREAM_BYTES : undefined,
      until: this.target.stream ? api.until : undefined,
    });
    received.response = response;
    if (response.status >= 300) throw callErrorOfResponse(response, this.redactor);

    const parsed = api.parse(response);
    const receipt = api.receiptOf(parsed);
    received.id = receipt.id;
    received.model = receipt.model;
    const tokens = tokensOf(receipt);
    if (meter) charge(meter, tokens, body, receipt);
    const answer = api.answerOf(parsed, response, this.redactor);
    if (role !== 'agent' && answer.text.length > MAX_CHARACTERS)
      throw new CallError('misbehaviour', `The answer is longer than ${MAX_CHARACTERS} characters.`);
    return { ...answer, ...tokens, durationMs: Math.round(response.durationMs), garbled: response.garbled };
  }
}
