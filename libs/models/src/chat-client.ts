import { isObject } from '@greenroom/json';
import type { HttpClient } from '@greenroom/outbound';
import type { Call, ChatAnswer, ChatRequest, ChatTarget, Completion } from './chat.ts';
import { finishReasonOf, messageOf, parseCompletion, textOf } from './completion.ts';
import { untilLastEvent } from './event-stream.ts';
import { ModelConnection, type ModelApi } from './model-connection.ts';
import type { Pacer } from './pacer.ts';
import { Quirks } from './quirks.ts';
import type { Redactor } from './redactor.ts';
import { refusalIn } from './refusals.ts';
import { askStructured, type Question, type Structured } from './structured.ts';

type Tool = NonNullable<ChatRequest['tools']>[number];

const USAGE_IN_STREAM = { include_usage: true };

const CHAT_COMPLETIONS: ModelApi<Completion, Omit<ChatAnswer, 'promptTokens' | 'completionTokens' | 'durationMs'>> = {
  path: '/chat/completions',
  until: untilLastEvent(),
  parse: parseCompletion,
  receiptOf: ({ id, model, usage, choices }) => ({
    id,
    model,
    written: choices?.[0]?.message,
    tokens: {
      input: usage?.prompt_tokens,
      output: usage?.completion_tokens,
      total: usage?.total_tokens,
      cached: usage?.prompt_tokens_details?.cached_tokens,
    },
  }),
  answerOf(completion, { text }, redactor) {
    const message = messageOf(completion, text, redactor);
    const { choices = [], hasUnreadEvents } = completion;
    const finishReason = finishReasonOf(completion);
    return { message, text: textOf(message), finishReason, hasOtherChoices: choices.length > 1, hasUnreadEvents };
  },
};

/** OpenAI and Mistral demand a schema even of a tool with no inputs. Gemini has refused one that is empty. */
function withoutEmptyParameters(tool: Tool): Tool {
  if (tool.type !== 'function') return tool;
  const { parameters, ...rest } = tool.function;
  const properties = parameters?.properties;
  return isObject(properties) && Object.keys(properties).length === 0 ? { ...tool, function: rest } : tool;
}

/** Calls one OpenAI-compatible model. Every failure is a `FaultError`, and nothing that it returns holds a key. */
export class ChatClient {
  /** For the model's other APIs. */
  readonly connection: ModelConnection;
  readonly redactor: Redactor;
  readonly hasOwnFormat: boolean;
  private readonly fields: object;

  constructor(
    private readonly target: ChatTarget,
    http: HttpClient,
    pacer: Pacer,
    readonly quirks = new Quirks(),
  ) {
    const { model, parameters } = target;
    this.connection = new ModelConnection(target, http, pacer);
    // A bad address is refused here, once, and not in each call.
    this.connection.urlOf(CHAT_COMPLETIONS.path);
    this.redactor = this.connection.redactor;
    this.hasOwnFormat = parameters?.response_format !== undefined;
    const noFormat = parameters?.response_format === null && { response_format: undefined };
    this.fields = { ...parameters, ...noFormat, model };
  }

  /** A refused field that cannot change the answer is left out, and the request is sent again. */
  async complete(request: ChatRequest, call: Call): Promise<ChatAnswer> {
    const { quirks, target } = this;
    const { refusesStreamOptions, refusesEmptyParameters } = quirks;
    const { messages, tools } = request;
    const sent = {
      ...request,
      ...(refusesEmptyParameters && { tools: tools?.map(withoutEmptyParameters) }),
      ...(target.stream && { stream: true, stream_options: refusesStreamOptions ? undefined : USAGE_IN_STREAM }),
      ...this.fields,
      messages,
    };
    try {
      return await this.connection.post(CHAT_COMPLETIONS, sent, messages, call);
    } catch (error) {
      // Look at what this request sent, not at `quirks`: a concurrent request may have met the same refusal and set
      // them already.
      const { field, said = '' } = refusalIn(error) ?? {};
      if (field === 'stream_options' && sent.stream_options === USAGE_IN_STREAM) quirks.refusesStreamOptions = true;
      else if (field === 'tools' && !refusesEmptyParameters && said.includes('should be non-empty'))
        quirks.refusesEmptyParameters = true;
      else throw error;
      return this.complete(request, call);
    }
  }

  /** Asks for one JSON object, and asks again while the answer is unreadable, ambiguous or rejected by `read`. */
  structured<T>(question: Question<T>, call: Call): Promise<Structured<T>> {
    return askStructured(this, question, call);
  }
}
