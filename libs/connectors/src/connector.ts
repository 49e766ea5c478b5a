import {
  FaultError,
  type AttemptEventType,
  type Fault,
  type FaultKind,
  type Gap,
  type NewEvent,
  type Step,
  type Tokens,
  type ToolCall,
  type ToolRequest,
} from '@greenroom/contracts';
import type { Agent, Channel, Handoff, Tool } from '@greenroom/definitions';
import type { JsonObject } from '@greenroom/json';
import type { Call, ModelClients, Redactor } from '@greenroom/models';
import type { HttpClient } from '@greenroom/outbound';
import type { OpenedConnection } from '@greenroom/platform';
import type { Secrets } from '@greenroom/secrets';

export type AttemptEvent<T extends AttemptEventType = AttemptEventType> = NewEvent<T>;

/** Where an agent that runs its own tools sends their calls. */
export interface ToolEndpoint {
  url: string;
  token: string;
  mcpUrl: string;
  reportUrl: string;
}

/** All that a connector is told. It never sees the customer's brief, the criteria or unreturned responses. */
export interface Exchange extends Pick<Call, 'onRequest' | 'headers'> {
  sessionId: string;
  channel: Channel;
  context?: JsonObject;
  /** The conversation so far. It grows during the exchange when the agent calls the tool endpoint. */
  history: readonly AttemptEvent[];
  tools?: ToolEndpoint;
  /** Ties the agent's spans to this exchange, when they are evidence. */
  traceparent?: string;
  /** Every request and its tokens are added here. */
  meter: Tokens;
  signal: AbortSignal;
}

interface Passage {
  source: string;
  text: string;
}

/** One thing that the agent said, did or thought, or a gap in the evidence of that. */
export type Act =
  | ({ kind: 'say'; text: string } & Pick<Step, 'card' | 'buttons' | 'approvalOf'>)
  | { kind: 'route'; specialist: string; parallel?: boolean }
  | { kind: 'handoff'; handoff: Handoff; failed?: boolean; parallel?: boolean }
  | ({ kind: 'knowledge' } & Passage)
  /** `parallel`, as in a `ToolRequest`. The route or handoff that such a call stands for has it too. */
  | { kind: 'tool'; call: ToolCall; parallel?: boolean }
  | { kind: 'thought'; text: string }
  | { kind: 'count'; endpointCalls: number }
  /** A connector accounts for all that it receives: what it cannot turn into another act is a gap. */
  | { kind: 'gap'; gap: Omit<Gap, 'turn'> };

export interface Reply {
  acts: Act[];
  /** Tools for Greenroom to answer, after which the connector is asked again. */
  calls?: ToolRequest[];
  /** The agent closes the conversation. */
  closes?: boolean;
  /** Whatever the connector needs to continue the conversation, such as a session id. It comes back in the history. */
  native?: JsonObject;
  /** The agent's own time. */
  durationMs: number;
}

/** A reply that timed out or ended in a fault. What came before the fault is still evidence, and is recorded. */
export class BrokenReply extends FaultError {
  constructor(
    fault: Fault,
    readonly received: Pick<Reply, 'acts' | 'durationMs'>,
  ) {
    super(fault);
  }
}

/**
 * Talks to one version of an agent, in any number of conversations at once. It keeps no state of theirs but a
 * WebSocket, so any process can carry the others on. Every failure is a FaultError, and nothing that it returns holds a key.
 */
export interface Connector {
  /** Removes the agent's keys from what it sends by other ways. */
  redactor: Redactor;
  /** The agent is a service, but its requests leave out the token of the tool endpoint. */
  omitsEndpoint?: boolean;
  /** How replies are read, when the agent's connection says so. */
  replyPaths?: Agent['reply'];
  /** Whether the agent has shown that a tool that would be offered as the client's is its own. */
  runsDeclaredTools?(): boolean;
  reply(exchange: Exchange): Promise<Reply>;
  /**
   * For a connector that holds a connection for each conversation: ends it, and gives what came after the last reply.
   * It first `listens` for a moment, unless the conversation ended in a fault.
   */
  hangUp?(conversation: Pick<Exchange, 'sessionId' | 'history' | 'tools' | 'signal'>, listens: boolean): Promise<Act[]>;
  /** The tools that the agent has at this point, when those are not all that it declares. */
  offers?(history: readonly AttemptEvent[]): Tool[];
  /** Searches a knowledge source of the agent's. */
  search?(source: string, query: string, signal: AbortSignal): Promise<Passage[]>;
}

/** What a connector may use, on behalf of one tenant. */
export interface Ports {
  tenant: string;
  http: HttpClient;
  models: ModelClients;
  secrets: Secrets;
  /** Present when the agent is a service on one of the operator's connections. */
  platform?: OpenedConnection<Agent>;
  /** A model's parameters, once its connection has added its own. */
  parameters?: JsonObject;
}

/** Each connector's file exports one of these as `connect`. */
export type Connect = (agent: Agent, ports: Ports) => Promise<Connector>;

export const agentFault = (kind: FaultKind, message: string): FaultError =>
  new FaultError({ source: 'agent', kind, message });
