import type { Json } from '@greenroom/json';

/** A tool call that a model's messages name. */
export interface NamedCall {
  id?: string;
  name: string;
  input?: Json;
}

/** What is kept of one of an agent's spans: its place in the trace, and the step that it shows. Never a prompt. */
export interface AgentSpan {
  turn: number;
  id: string;
  parent?: string;
  /**
   * A `step` is any other part of an agent framework. An `unreadable` span may have been a tool's. One with no kind,
   * such as an HTTP request's, only links others.
   */
  kind?: 'tool' | 'model' | 'agent' | 'handoff' | 'retrieval' | 'step' | 'unreadable';
  /** The instrumentation that made it. */
  scope?: string;
  /** In milliseconds, by the agent's clock. */
  start?: number;
  end?: number;
  /** Of the tool, agent or step; for a handoff, the agent that it goes to. */
  name?: string;

  callId?: string;
  input?: Json;
  output?: Json;
  error?: string;
  /** The tool gave a response, which was hidden or cut. */
  lacksOutput?: boolean;
  passages?: { source: string; text: string }[];

  tokens?: { input: number; output: number };
  /** The calls that the model asked for. Absent when its answer was not captured. */
  asks?: NamedCall[];
  /** The calls since the customer's message, as the model was shown them. Absent when its input was not captured. */
  recalls?: NamedCall[];
  /** Whether the model stopped in order to call tools, if the span says. */
  wantsTools?: boolean;
}

/** Marks a step that was read from the agent's traces. */
export interface Traced {
  span: string;
  /** Spans arrive after their turn. This is the version of the event that the step took place before. */
  before?: number;
  /** Calls that were asked for together, or ran at the same time, share this. None saw another's response. */
  round?: string;
}
