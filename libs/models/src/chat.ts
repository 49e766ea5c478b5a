import type * as OpenAI from 'openai/resources/chat/completions';
import type { Role, Tokens } from '@greenroom/contracts';
import type { Model } from '@greenroom/definitions';

/** Where a chat client sends its calls, with the credentials revealed. */
export interface ChatTarget extends Partial<Model> {
  baseUrl: string;
  stream?: boolean;
}

export type ChatMessage = OpenAI.ChatCompletionMessageParam;
export type ChatTool = OpenAI.ChatCompletionFunctionTool;
export type ChatToolCall = OpenAI.ChatCompletionMessageFunctionToolCall;
export type ChatRequest = Omit<OpenAI.ChatCompletionCreateParamsBase, 'model' | 'stream'>;

/** The provider's own message, with every field that it sent: it can go back into `messages` as it is. */
export interface AssistantMessage {
  role: 'assistant';
  content?: string | OpenAI.ChatCompletionContentPartText[] | null;
  refusal?: string | null;
  tool_calls?: ChatToolCall[];
}

export interface ChatAnswer {
  message: AssistantMessage;
  /** The message's text, or its refusal; empty when it has neither. */
  text: string;
  finishReason?: string;
  /** The size of the prompt as the provider counted it; 0 when it did not say. */
  promptTokens: number;
  completionTokens: number;
  /** Of the request that was answered, without waits and failed tries. */
  durationMs: number;
}

/** One request to a model, as it left Greenroom. */
export interface SentRequest {
  role: Role;
  /** The JSON text that was sent, with any key in it redacted. */
  body: string;
  /** The HTTP status of the answer. Absent when none came. */
  status?: number;
  /** What the provider calls this request, for looking it up in its own logs. */
  requestId?: string;
  /** The model that the provider says answered, which may be more exact than the one that was asked for. */
  model?: string;
}

export interface Call {
  /** The source of any fault. */
  role: Role;
  /** Every request and its tokens are added here, also when the call ends in a fault. */
  meter?: Tokens;
  /** Told of each request once it has ended, whether or not it succeeded. */
  onRequest?: (request: SentRequest) => void;
  signal?: AbortSignal;
  /** For this call alone, such as `traceparent`. */
  headers?: Record<string, string>;
}
