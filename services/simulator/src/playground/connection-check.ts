import { visibilityOf } from '@greenroom/connectors';
import type { Chat, ConnectionCheck } from '@greenroom/contracts';
import type { Agent } from '@greenroom/definitions';

export const CHECK_MESSAGE = 'Hello, what can you help me with?';

const NO_TEXT = 'The agent answered with no text. Check where its reply holds the text.';

export function checkOf(agent: Agent, { transcript, gaps, fault, usage }: Chat): ConnectionCheck {
  const visibility = visibilityOf(agent);
  const answered = transcript.some(
    ({ role, text, buttons }) => role === 'handoff' || (role === 'agent' && (buttons ?? text.trim())),
  );
  const problem = fault?.message ?? gaps[0]?.message ?? (answered ? undefined : NO_TEXT);
  const warnings: [boolean | undefined, string][] = [
    [
      !visibility.tools,
      "The agent's tools run for real, and a check on a call that Greenroom does not see is unresolved. If the agent lists them all, add `reports: [tools]`.",
    ],
    [visibility.tools && agent.toolsMocked === false, "The agent's tools run for real. Point it at test data."],
    [
      !visibility.routing,
      'Routing is seen only when the agent reports it. If it always does, add `reports: [routing]`.',
    ],
    [
      !visibility.handoffs,
      agent.traces
        ? 'A trace shows a handoff to a person only as a call. Declare the tool for it with `handoff`.'
        : 'Handoffs are seen only when the agent reports them. If it always does, add `reports: [handoffs]`.',
    ],
  ];
  return {
    ok: !problem,
    problem,
    gaps,
    warnings: warnings.flatMap(([applies, warning]) => (applies ? warning : [])),
    visibility,
    usage,
    transcript,
  };
}
