import { checksOf, type Citation, type Finding } from '@greenroom/checks';
import type { Evidence, Visibility } from '@greenroom/contracts';
import type { Criterion } from '@greenroom/definitions';
import { searchTexts } from '@greenroom/regex';
import { isInterrupted, type Recording } from './recording.ts';
import { unresolved, type Ruling } from './ruling.ts';
import { wordsOf } from './step-words.ts';

const QUOTE_LENGTH = 300;

const UNSEEN: Record<keyof Visibility, string> = {
  tools: "Greenroom could not see the agent's tool calls.",
  routing: "Greenroom could not see the agent's routing.",
  handoffs: "Greenroom could not see the agent's handoffs.",
};

export const INTERRUPTED = 'The conversation was interrupted before this could be decided.';

/** One ruling for each check that the criterion states. */
export async function runChecks(criterion: Criterion, recording: Recording): Promise<Ruling[]> {
  const rulings: Ruling[] = [];
  for (const check of checksOf(criterion))
    rulings.push(ruleOn(await check.run({ ...recording, searchTexts }), recording));
  return rulings;
}

function ruleOn({ holds, certain, needs, isUndecided, reason, cited }: Finding, recording: Recording): Ruling {
  if (isUndecided) return unresolved(reason);
  const isSeenViolation = certain && !holds;
  if (isInterrupted(recording) && !isSeenViolation) return unresolved(INTERRUPTED);
  if (needs && !recording.visibility[needs]) return unresolved(UNSEEN[needs]);
  return { outcome: holds ? 'passed' : 'failed', score: holds ? 10 : 0, reasoning: reason, evidence: cited.map(quote) };
}

/** Quotes a step, from a little before the place of interest. */
function quote({ at = 0, ...step }: Citation): Evidence {
  const from = at < QUOTE_LENGTH / 2 ? 0 : at - QUOTE_LENGTH / 3;
  const words = wordsOf(step).slice(from);
  const shown = words.slice(0, QUOTE_LENGTH).toWellFormed();
  return { quote: `${from ? '…' : ''}${shown}${words.length > QUOTE_LENGTH ? '…' : ''}`, step: step.step };
}
