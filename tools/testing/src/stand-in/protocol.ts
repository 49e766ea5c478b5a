import type { IncomingHttpHeaders } from 'node:http';

export type StandInRole = 'customer' | 'agent' | 'judge';

export interface AskedSchema {
  $ref?: string;
  $defs?: Record<string, AskedSchema>;
  type?: string | string[];
  enum?: unknown[];
  anyOf?: AskedSchema[];
  properties?: Record<string, AskedSchema>;
  items?: AskedSchema;
  required?: string[];
  additionalProperties?: unknown;
}

export interface AskedMessage {
  role: string;
  content?: string | null;
  [field: string]: unknown;
}

/** One request to the stand-in. */
export interface Asked {
  role: StandInRole;
  /** 1 for the role's first request. */
  number: number;
  api: 'chat' | 'responses';
  /** With the query. */
  path: string;
  headers: IncomingHttpHeaders;
  /** The body as it was sent. */
  text: string;
  body: Record<string, unknown>;
  /** A Responses request's instructions and input are given as chat messages too. */
  messages: AskedMessage[];
  last: AskedMessage;
  /** From `response_format`, or else from the prompt. */
  schema?: AskedSchema;
  /** What the imitated provider refused the request with, if it did. */
  refusal?: RawAnswer;
  /** By `performance.now()`. */
  at: number;
}

/** A chat completion, streamed if the request asks for that. */
export interface Completed {
  content?: string | null;
  /** Becomes the content, as JSON. */
  json?: unknown;
  /** A string `input` is sent as the arguments as it is. Other fields are added to the call. */
  toolCalls?: { name: string; input?: unknown; [field: string]: unknown }[];
  /** Added to the message. */
  fields?: object;
  finishReason?: string;
  /** The model that answers. Default: the one that was asked for. */
  model?: string;
  /** A stream ends with the usage even without `stream_options`. */
  alwaysSendsUsage?: boolean;
  usage?: {
    prompt_tokens: number;
    completion_tokens: number;
    total_tokens?: number;
    prompt_tokens_details?: { cached_tokens: number };
  };
}

export interface RawAnswer {
  status: number;
  headers?: Record<string, string>;
  /** An object is sent as JSON. */
  body?: string | object;
  /** Breaks the connection after the body, instead of ending the answer. */
  cut?: boolean;
}

/** A string is the message's content. */
export type StandInAnswer = string | Completed | RawAnswer;

/** Returning nothing gives the default answer. */
export type Answering = (asked: Asked) => StandInAnswer | undefined | Promise<StandInAnswer | undefined>;

/** What sets one provider's API apart from the plain stand-in, which accepts anything. */
export interface Provider {
  /** The error that the provider gives to a request of this form, if any. */
  refuse(asked: Asked): RawAnswer | undefined;
  /** Without one, the only id is the body's. */
  requestIdHeader?: string;
  servesResponses?: boolean;
  /** Changes an answer to how the provider would send it. */
  restyle?(answer: Completed, asked: Asked): Completed;
  /** Its answer once the account may spend no more. */
  outOfMoney: RawAnswer;
  /** Its answer to a conversation that outgrew the context window. */
  tooLong: RawAnswer;
}
