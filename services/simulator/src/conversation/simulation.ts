import type { Connector } from '@greenroom/connectors';
import type { Agent, Channel, Scenario } from '@greenroom/definitions';
import type { ChatClient } from '@greenroom/models';
import type { LiveWorld } from '@greenroom/worlds';
import type { Journal } from './journal.ts';
import type { Turn } from './state.ts';

/** Everything that the agent's side of one conversation is played with. */
export interface Simulation extends Pick<Scenario, 'context' | 'toolResponses' | 'facts'> {
  /** The run's day, as YYYY-MM-DD. Like `facts`, it is for described responses, and never goes to the agent. */
  date?: string;
  sessionId: string;
  agent: Agent;
  /** Sent with each request to the agent. */
  headers?: Record<string, string>;
  channel: Channel;
  connector: Connector;
  journal: Journal;
  world?: LiveWorld;
  /** The model that plays the customer and renders described responses. */
  model(): Promise<ChatClient>;
  /** Stays the same for as long as the tool endpoint is served without a break. Nothing, during one. */
  endpointEpoch: () => Promise<string | undefined>;
  /** Present when the agent's traces are evidence. */
  traces?: { traceparentOf(turn: Turn): string };
  /** Aborting with a FaultError ends the conversation with that fault. Any other reason leaves it to be resumed. */
  interruption: AbortController;
}
