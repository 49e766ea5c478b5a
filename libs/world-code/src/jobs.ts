// What the main thread asks of the thread that runs a suite's code, and what it answers.
import type { Change, Json, JsonObject } from '@greenroom/json';

export const MAX_SECONDS = 2;
export const MAX_MEMORY_MIB = 128;
/** For what a function returns, and for what it changes. */
export const MAX_RESULT_MIB = 2;

/** Code or a starting state. Its id is its hash, so a thread is sent it only once. */
export interface CodeText {
  id: string;
  text: string;
}

interface Setting {
  /** What turns the stored state into the one that the function gets. */
  changes: readonly Change[];
  /** YYYY-MM-DD. */
  date: string;
  /** Equal seeds give equal random numbers. */
  seed: string;
}

export interface ToolJob extends Setting {
  tool: string;
  input: JsonObject;
  /** Asks for `inputs` in the answer. */
  watchesInputs?: boolean;
}

export interface CheckJob extends Setting {
  check: string;
  transcript: object[];
  /** How many of the changes came before the conversation. */
  startsAfter: number;
}

export type Job = { codeId: string; stateId?: string; call?: ToolJob | CheckJob };

export type ToThread = { job: Job } | { keep: CodeText } | { drop: string };

/** The code did not load, or passed a limit. The reason continues a sentence such as "The code …". */
export interface Failure {
  failure: string;
  line?: number;
}

/** The names of the functions that the code exports. */
export interface Exports {
  tools: string[];
  checks: string[];
}

export interface Returned {
  output?: Json;
  /** What it threw. It has then changed nothing. */
  error?: string;
  changes: Change[];
  /** Which of a check's `transcript`, `state` and `start` it took. */
  took: string[];
  inputs?: InputUse;
}

export interface InputUse {
  /** The inputs that a tool was given and never looked at. */
  unread: string[];
  /** Those that it looked for and was not given. */
  missed: string[];
}
