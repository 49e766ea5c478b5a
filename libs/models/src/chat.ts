import type * as OpenAI from 'openai/resources/chat/completions';
import type { Role, Tokens } from '@greenroom/contracts';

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

export interface Call {
  /** The source of any fault. */
  role: Role;
  /** Every request and its tokens are added here, also when the call ends in a fault. */
  meter?: Tokens;
  signal?: AbortSignal;
  /** For this call alone, such as `traceparent`. */
  headers?: Record<string, string>;
}
