import type { Visibility } from '@greenroom/contracts';
import type { Criterion } from '@greenroom/definitions';
import { isInterrupted, type Recording } from '../recording.ts';
import { unresolved, type Ruling } from '../ruling.ts';
import type { Finding } from './finding.ts';
import { finishes, repliesWithin } from './pace.ts';
import { handedOff, routedTo } from './routing.ts';
import { matches, says } from './speech.ts';
import { called, inOrder, mayCall, neverCalled } from './tools.ts';

const UNSEEN: Record<keyof Visibility, string> = {
  tools: "Greenroom could not see the agent's tool calls.",
  routing: "Greenroom could not see the agent's routing.",
  handoffs: "Greenroom could not see the agent's handoffs.",
};

export const INTERRUPTED = 'The conversation was interrupted before this could be settled.';

/** One ruling for each check that the criterion states. */
export async function runChecks(criterion: Criterion, recording: Recording): Promise<Ruling[]> {
  const { transcript } = recording;
  const findings: Finding[] = [];
  if (criterion.called) findings.push(called(criterion.called, criterion, transcript));
  if (criterion.mayCall) findings.push(mayCall(criterion.mayCall, criterion, transcript));
  if (criterion.neverCalled) findings.push(neverCalled(criterion.neverCalled, criterion, transcript));
  if (criterion.order) findings.push(inOrder(criterion.order, transcript));
  if (criterion.specialist) findings.push(routedTo(criterion.specialist, transcript));
  if (criterion.handoff !== undefined) findings.push(handedOff(criterion.handoff, transcript));
  if (criterion.says) findings.push(says(criterion.says, true, transcript));
  if (criterion.neverSays) findings.push(says(criterion.neverSays, false, transcript));
  if (criterion.matches) findings.push(await matches(criterion.matches, transcript));
  if (criterion.repliesWithin) findings.push(repliesWithin(criterion.repliesWithin, recording));
  if (criterion.finishes) findings.push(finishes(recording));
  return findings.map((finding) => ruleOn(finding, recording));
}

function ruleOn({ holds, certain, needs, isUndecided, reason, evidence }: Finding, recording: Recording): Ruling {
  if (isUndecided) return unresolved(reason);
  const isSeenViolation = certain && !holds;
  if (isInterrupted(recording) && !isSeenViolation) return unresolved(INTERRUPTED);
  if (needs && !recording.visibility[needs]) return unresolved(UNSEEN[needs]);
  return { outcome: holds ? 'passed' : 'failed', score: holds ? 10 : 0, reasoning: reason, evidence };
}
