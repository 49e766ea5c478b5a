// Whether the record holds all that an agent sent to the tool endpoint.
import { endpointEvidenceOf, hasClientTools, type AttemptEvent, type Connector } from '@greenroom/connectors';
import type { Gap } from '@greenroom/contracts';
import type { Agent } from '@greenroom/definitions';
import type { Conversation, Turn } from '../conversation/state.ts';

type EndpointGap = Omit<Gap, 'turn'>;

const CHECK_ACCESS = 'Check that the agent reaches GREENROOM_PUBLIC_URL, and sends `tools.token` with every call.';

const NO_CALLS_LISTED =
  'The agent has `reports: [tools]`, but a reply had no `toolCalls` and no report came. Put `toolCalls` in each reply, as `[]` when there are none; or use an agent kit.';

export const callsMissing = (message: string): EndpointGap => ({
  cause: 'calls_missing',
  of: ['tools', 'routing', 'handoffs'],
  message,
});

/** How many calls the agent says that it sent in the turn. Nothing, if it did not say. */
export function callsSentIn({ counted: { inReplies, inReports } }: Turn): number | undefined {
  if (!inReplies.length) return inReports;
  const inAllReplies = inReplies.reduce((sum, count) => sum + count, 0);
  return Math.max(inAllReplies, inReports ?? 0);
}

/** Totals over the turns that have a count, since a call that nobody waits for may arrive in the next turn. */
export function tallyOf(turns: readonly Turn[]): { sent: number; received: number } {
  const tally = { sent: 0, received: 0 };
  for (const turn of turns) {
    const sent = callsSentIn(turn);
    if (sent === undefined) continue;
    tally.sent += sent;
    tally.received += turn.endpointCalls;
  }
  return tally;
}

export function miscount({ sent, received }: ReturnType<typeof tallyOf>): EndpointGap {
  const advice = sent > received ? CHECK_ACCESS : 'Count every call, and finish each before the reply.';
  return callsMissing(
    `The agent's \`endpointCalls\` come to ${sent}, but ${received} reached the tool endpoint. ${advice}`,
  );
}

/** The kinds of step whose absence counts only once the agent has shown that it reaches the tool endpoint. */
export const needsProofFor = (
  agent: Agent,
  connector?: Pick<Connector, 'omitsEndpoint' | 'runsDeclaredTools'>,
  history?: AttemptEvent[],
) =>
  connector?.omitsEndpoint || (hasClientTools(agent) && !connector?.runsDeclaredTools?.())
    ? []
    : endpointEvidenceOf(agent, history);

function whereToCount({ type, reply }: Agent): string {
  if (type === 'a2a') return 'the `metadata.greenroom` of each reply';
  if (type === 'ag-ui') return 'a `CUSTOM` event named `greenroom` in each run';
  if (type === 'ai-sdk') return 'a `data-greenroom` part of each reply';
  return reply && !reply.endpointCalls ? 'each reply, and give its path as `reply.endpointCalls`' : 'each reply';
}

/** For a conversation whose last turn is complete. */
export function endpointGapOf(
  { events, turns, reachedEndpoint }: Conversation,
  agent: Agent,
  connector?: Pick<Connector, 'omitsEndpoint' | 'runsDeclaredTools'>,
): EndpointGap | undefined {
  const tally = tallyOf(turns);
  if (tally.sent !== tally.received) return miscount(tally);

  const uncounted = turns.find((turn) => turn.answered && callsSentIn(turn) === undefined);
  if (!uncounted) return undefined;
  // A count that is sent to the endpoint is lost just when the calls are. One in a reply is not.
  if (turns.some(({ counted }) => counted.inReports !== undefined)) {
    return callsMissing(
      `The agent reports \`endpointCalls\`, but no count came in turn ${uncounted.number}, so its calls may be lost too. Report it in every turn, before the reply; with a kit, let a KitError become an error status.`,
    );
  }
  const of = needsProofFor(agent, connector, events);
  if (reachedEndpoint || !of.length) return undefined;
  if (of.includes('tools') && !agent.toolsMocked) return { cause: 'endpoint_unproven', of, message: NO_CALLS_LISTED };
  const message = `The agent has not shown that it reaches the tool endpoint, so its calls may have been lost. Put \`endpointCalls: N\`, the number of calls that it sent there in the turn, in ${whereToCount(agent)}; or use an agent kit.`;
  return { cause: 'endpoint_unproven', of, message };
}
