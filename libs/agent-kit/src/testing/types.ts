import type { AgentKit, Report } from '../agent-kit.ts';

export interface Turn {
  /** The same in each turn of a conversation. Conversations overlap, so keep any state under it. */
  sessionId: string;
  /** Null when the agent speaks first. */
  message: string | null;
  /** The conversation so far, with `message` last. */
  messages: { role: 'user' | 'assistant'; content: string }[];
  context: Record<string, unknown>;
  channel: string;
  /** For `kit.turn`. */
  tools: unknown;
  /** With `traces: true`. */
  traceparent?: string;
}

/** A native reply, in which `text` may stand for one message. */
export type Reply = ({ text: string } | { messages: { text: string }[] }) &
  Report & {
    /** Calls that the agent ran itself. */
    toolCalls?: { name: string; input?: unknown; output?: unknown; error?: string }[];
    endpointCalls?: number;
    end?: boolean;
  };

export type AgentFunction = (turn: Turn) => string | Reply | Promise<string | Reply>;

export interface SuiteOptions {
  /** Each turn runs inside this kit's `turn`, so its tools get the scenario's responses. It needs no `url`. */
  kit?: Pick<AgentKit, 'turn'>;
  /** Cancels the run after this long, such as `5m`. What has not finished fails. */
  timeout?: string;
  /** Default: `.greenroom`. */
  dataDir?: string;
  full?: boolean;
  repeat?: number;
  concurrency?: number;
  labels?: Record<string, string>;
  maxTokens?: number;
  maxCost?: number;
}
