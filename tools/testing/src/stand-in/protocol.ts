import type { IncomingHttpHeaders } from 'node:http';

export type StandInRole = 'customer' | 'agent' | 'judge';

export interface AskedSchema {
  $ref?: string;
  $defs?: Record<string, AskedSchema>;
  type?: string | string[];
  enum?: unknown[];
  anyOf?: AskedSchema[];
  properties?: Record<string, AskedSchema>;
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
  /** With the query. */
  path: string;
  headers: IncomingHttpHeaders;
  /** The body as it was sent. */
  text: string;
  body: Record<string, unknown>;
  messages: AskedMessage[];
  last: AskedMessage;
  schema?: AskedSchema;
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
  usage?: { prompt_tokens: number; completion_tokens: number };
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
