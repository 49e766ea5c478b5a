import type { Bus } from '@greenroom/backend';
import { parseAttemptId, Results, type AttemptReport, type Caller } from '@greenroom/contracts';
import { Refusal } from '@greenroom/errors';

export async function findAttempt(bus: Bus, caller: Caller, attemptId: string): Promise<AttemptReport> {
  const { runId, index } = parseAttemptId(attemptId);
  const conversation = Number.isInteger(index)
    ? await bus.ask(Results.conversation, caller, { runId, index })
    : undefined;
  const attempt = conversation?.attempts.find(({ id }) => id === attemptId);
  if (!attempt) throw new Refusal('not_found', `There is no attempt ${attemptId}.`);
  return attempt;
}
