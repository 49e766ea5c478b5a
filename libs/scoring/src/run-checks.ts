import { checksOf, type Citation, type CheckInput } from '@greenroom/checks';
import type { Evidence } from '@greenroom/contracts';
import type { Criterion } from '@greenroom/definitions';
import { searchTexts } from '@greenroom/regex';
import { overGaps, type Basis } from './gap-rule.ts';
import type { Recording } from './recording.ts';
import { unresolved, type Ruling } from './ruling.ts';
import { wordsOf } from './step-words.ts';

const QUOTE_LENGTH = 300;

/** The parsers are loaded when a message first has markup. */
const render: CheckInput['render'] = async (text) => (await import('./render.ts')).render(text);

/** One ruling for each check that the criterion states. */
export async function runChecks(criterion: Criterion, recording: Recording): Promise<Ruling[]> {
  const rulings: Ruling[] = [];
  const hasLateSteps = recording.transcript.at(-1)?.late;
  for (const check of checksOf(criterion)) {
    let finding = await check.run({ ...recording, searchTexts, render });
    // A late step can break a check but not meet one, so the check must also hold without it.
    if (finding.holds && hasLateSteps) {
      const transcript = recording.transcript.filter(({ late }) => !late);
      finding = await check.run({ ...recording, transcript, searchTexts, render });
    }
    const { holds, certain, isUndecided, reason, cited } = finding;
    const found: Ruling = {
      outcome: holds ? 'passed' : 'failed',
      score: holds ? 10 : 0,
      reasoning: reason,
      evidence: cited.map(quote),
    };
    const basis: Basis = certain ? { on: 'steps' } : { on: 'absence', of: check.reads };
    rulings.push(isUndecided ? unresolved(reason) : overGaps(found, basis, recording.gaps));
  }
  return rulings;
}

/** Quotes a step, from a little before the place of interest. */
function quote({ at = 0, ...step }: Citation): Evidence {
  const from = at < QUOTE_LENGTH / 2 ? 0 : at - QUOTE_LENGTH / 3;
  const words = wordsOf(step).slice(from);
  const shown = words.slice(0, QUOTE_LENGTH).toWellFormed();
  return { quote: `${from ? '…' : ''}${shown}${words.length > QUOTE_LENGTH ? '…' : ''}`, step: step.step };
}
