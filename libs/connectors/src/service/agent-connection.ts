import { connectionProblems, DEFAULT_AGENT_TIMEOUT, httpOriginOf, type Agent } from '@greenroom/definitions';
import { milliseconds } from '@greenroom/duration';
import { Pacer, Redactor, requestHeaders } from '@greenroom/models';
import type { HttpClient } from '@greenroom/outbound';
import { reveal } from '@greenroom/secrets';
import { FaultError } from '@greenroom/contracts';
import type { Ports } from '../connector.ts';
import { OAuthTokens } from './oauth.ts';

/** What all conversations with one agent share: its address, its revealed keys and its rate limit. */
export interface AgentConnection {
  /** With the secrets in its addresses and bodies filled in. It must never be recorded. */
  agent: Agent;
  http: HttpClient;
  /** The only origin that gets the keys. Absent when the agent has none, or when `http` is confined to its connection. */
  keysFor?: string;
  headers: Record<string, string>;
  oauth?: OAuthTokens;
  timeoutMs: number;
  pacer: Pacer;
  cookieKey: Buffer;
  /** Removes the agent's keys, and any further secrets. */
  redactor(...more: string[]): Redactor;
}

/** Saving refuses these too, but an earlier release may have stored the agent, or a secret may hold the placeholder. */
function refuseMistakes(agent: Agent): void {
  const mistakes = connectionProblems(agent).map(({ path, message }) => `\`${path.join('.')}\`: ${message}`);
  if (!mistakes.length) return;
  const message = `The agent's definition must be changed. ${mistakes.slice(0, 5).join(' ')}`;
  throw new FaultError({ source: 'agent', kind: 'rejected', message, stopsRun: true });
}

export async function openConnection(
  agent: Agent,
  address: string,
  { tenant, http, secrets, platform }: Ports,
): Promise<AgentConnection> {
  const revealed = platform?.target ?? (await reveal(secrets, tenant, address, agent));
  refuseMistakes(revealed);
  const { apiKey, headers, oauth, timeout = DEFAULT_AGENT_TIMEOUT } = revealed;
  const keys = Redactor.of(revealed);
  return {
    agent: revealed,
    http: platform?.http ?? http,
    keysFor: !platform && (apiKey ?? headers ?? oauth) ? httpOriginOf(address) : undefined,
    headers: requestHeaders(revealed),
    oauth: oauth && new OAuthTokens(oauth, platform?.tokenHttp ?? http, keys),
    timeoutMs: milliseconds(timeout),
    pacer: new Pacer(),
    cookieKey: secrets.keyFor('cookies'),
    redactor: (...more) => new Redactor(more, [keys]),
  };
}
