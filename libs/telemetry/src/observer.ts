import type { IncomingMessage, ServerResponse } from 'node:http';
import type { Backend } from '@greenroom/backend';
import type { Role, ServiceName } from '@greenroom/contracts';

export interface ChatCall {
  role: Role;
  url: URL;
  model?: string;
  messages: readonly { role: string; content?: unknown }[];
}

export interface ChatResult {
  text: string;
  finishReason?: string;
  promptTokens: number;
  completionTokens: number;
}

export interface AgentCall {
  agentName: string;
  sessionId: string;
}

/** The hooks that services call for telemetry. Everything else is traced by wrapping the log and the bus. */
export interface Observer {
  /** One request to a model. */
  chat<T extends ChatResult>(call: ChatCall, work: () => Promise<T>): Promise<T>;
  /** One exchange with the agent under test. */
  agent<T>(call: AgentCall, work: () => Promise<T>): Promise<T>;
  /** One request to the gateway, which `next` goes on to handle. */
  request(route: string | undefined, request: IncomingMessage, response: ServerResponse, next: () => void): void;
  /** The backend as one service should use it. */
  backend(service: ServiceName, backend: Backend): Backend;
  /** Ties a log line to the trace that it was written in. */
  logFields(): object;
  /** Sends what is still held. */
  close(): Promise<void>;
}

/** Does nothing, and loads nothing, until telemetry is started. */
export let observer: Observer = {
  chat: (_, work) => work(),
  agent: (_, work) => work(),
  request: (_route, _request, _response, next) => next(),
  backend: (_, backend) => backend,
  logFields: () => ({}),
  async close() {},
};

export function setObserver(next: Observer): void {
  observer = next;
}
