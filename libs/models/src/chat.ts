import type * as OpenAI from 'openai/resources/chat/completions';
import type { CompletionUsage } from 'openai/resources/completions';
import type { Role, Tokens } from '@greenroom/contracts';
import type { Model } from '@greenroom/definitions';
import type { Json, JsonObject } from '@greenroom/json';
import type { OutboundResponse } from '@greenroom/outbound';
import type { CallErrorKind } from './call-error.ts';
import type { Reading } from './event-stream.ts';

/** Where a chat client sends its calls, with the credentials revealed. */
export interface ChatTarget extends Partial<Model> {
  baseUrl: string;
  stream?: boolean;
  /** The values of the secrets that `parameters` refers to. */
  inlineValues?: Record<string, string>;
}

export type ChatMessage = OpenAI.ChatCompletionMessageParam;
export type ChatTool = OpenAI.ChatCompletionFunctionTool;
export type ChatRequest = Omit<OpenAI.ChatCompletionCreateParamsBase, 'model' | 'stream'>;

/** The provider's own message, with every field that it sent: it can go back into `messages` as it is. */
export type AssistantMessage = JsonObject & { role: 'assistant'; content?: string | JsonObject[] | null };

/** A chat completion as servers really send it: anything may be missing. */
export interface Completion extends Reading {
  id?: unknown;
  model?: unknown;
  choices?: ({ message?: Json; finish_reason?: Json; error?: unknown } | null)[];
  usage?: Partial<CompletionUsage> | null;
  error?: unknown;
  /** A stream had words outside the assistant's message. */
  hasUnreadEvents?: boolean;
}

export interface ChatAnswer {
  message: AssistantMessage;
  /** The message's text, or its refusal; empty when it has neither. */
  text: string;
  /** In lower case, and by OpenAI's name where it has one. */
  finishReason?: string;
  /** The answer had further choices, of which nothing is given here. */
  hasOtherChoices?: boolean;
  /** A stream had words outside this message. */
  hasUnreadEvents?: boolean;
  /** Why the answer could not be decoded for certain. */
  garbled?: string;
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

interface FailedTry {
  kind: CallErrorKind;
  durationMs: number;
  /** All that arrived, keys included. */
  response?: OutboundResponse;
}

export interface Call {
  /** The source of any fault. */
  role: Role;
  /** Every request and its tokens are added here, also when the call ends in a fault. */
  meter?: Tokens;
  /** Told of each request once it has ended, whether or not it succeeded. */
  onRequest?: (request: SentRequest) => void;
  /** Told of each try that fails. Returning false forbids another. */
  onFailedTry?: (failed: FailedTry) => boolean;
  signal?: AbortSignal;
  /** For this call alone, such as `traceparent`. */
  headers?: Record<string, string>;
}
