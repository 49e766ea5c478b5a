import type { ConnectionCheck } from '@greenroom/contracts';
import type { Agent } from '@greenroom/definitions';
import type { Conversation } from '../conversation/state.ts';
import { endpointGapOf, needsProofFor } from '../tools/endpoint-gaps.ts';

const isLoopback = (url = '') => /^(localhost|127\.[\d.]+|0\.0\.0\.0|\[::1?\])$/.test(URL.parse(url)?.hostname ?? '');

/** Adds to a connection check what its one turn showed of the tool endpoint. */
export function withEndpointCheck(
  check: ConnectionCheck,
  agent: Agent,
  conversation: Conversation,
  publicUrl?: string,
): ConnectionCheck {
  if (!check.ok || !needsProofFor(agent, undefined, conversation.events).length) return check;
  const { reachedEndpoint = false } = conversation;
  const gap = endpointGapOf(conversation, agent);
  const failed = (problem: string) => ({ ...check, ok: false, problem, reachesEndpoint: reachedEndpoint });
  if (gap?.cause === 'calls_missing') return failed(gap.message);
  if (reachedEndpoint) return { ...check, reachesEndpoint: true };
  if (agent.toolsMocked && isLoopback(publicUrl) && agent.url && !isLoopback(agent.url)) {
    return failed(
      `The agent is on another host, and cannot reach the tool endpoint at ${publicUrl}. Set GREENROOM_PUBLIC_URL.`,
    );
  }
  const warning = gap
    ? `${gap.message} Until then, a check that a step never happens is unresolved in a conversation with no call.`
    : 'The agent sent nothing to the tool endpoint, so it is not shown that it reaches it. In a run, its `endpointCalls` will reveal a lost call.';
  return { ...check, reachesEndpoint: false, warnings: [warning, ...check.warnings] };
}
