import { checksOf, type BoundCheck, type Citation, type CheckInput, type Finding } from '@greenroom/checks';
import type { Evidence } from '@greenroom/contracts';
import type { Criterion } from '@greenroom/definitions';
import { searchTexts } from '@greenroom/regex';
import { overGaps, type Basis } from './gap-rule.ts';
import { isInterrupted, onTime, type Recording } from './recording.ts';
import { bestOf, combined, unresolved, type Ruling } from './ruling.ts';
import { scopeOf, type RunCheck } from './scope.ts';
import { wordsOf } from './step-words.ts';

const QUOTE_LENGTH = 300;
const ASTRAY = 'The conversation was interrupted after the agent had gone wrong, which it might yet have mended.';

/** The parsers are loaded when a message first has markup. */
const render: CheckInput['render'] = async (text) => (await import('./render.ts')).render(text);

const run: RunCheck = (check, recording) => check.run({ ...recording, searchTexts, render });

/** One ruling for each check that the criterion states. */
export async function runChecks(criterion: Criterion, recording: Recording): Promise<Ruling[]> {
  const { turn, anyOf } = criterion;
  const scope = await scopeOf(criterion, run, {
    recording,
    rule: (finding, basis) => overGaps(rulingOf(finding), basis, recording.gaps),
  });
  const rulings: Ruling[] = [];
  for (const check of checksOf(criterion)) {
    const finding = await find(check, scope.recording);
    if (check.isOfState) {
      rulings.push(ruleOnState(finding, recording));
      continue;
    }
    const byName = check.holds === 'tools' && !criterion.with && !criterion.returns;
    const basis: Basis = finding.certain ? { on: 'steps' } : { on: 'absence', of: check.reads, byName };
    rulings.push(finding.isUndecided ? unresolved(finding.reason) : scope.rule(finding, basis));
  }
  if (anyOf) {
    const alternatives = await Array.fromAsync(anyOf, (one) => runChecks({ turn, ...one }, recording));
    rulings.push(bestOf(alternatives.map(combined)));
  }
  return rulings;
}

/** A state comes of the tool calls, so it is as complete as they are. Any later call could have changed it. */
function ruleOnState(finding: Finding, recording: Recording): Ruling {
  const { gaps, world } = recording;
  const { certain, isAstray, isUndecided, reason, alsoReads = [] } = finding;
  if (isAstray && isInterrupted(recording)) return { ...unresolved(`${ASTRAY} ${reason}`), gap: 'state_astray' };
  if (isUndecided) return unresolved(reason);
  if (certain) return rulingOf(finding);
  // A sandbox's state is read from the sandbox, so it also shows the calls that an agent does not report.
  const ofState = world?.isSandbox
    ? gaps.filter(({ cause }) => cause !== 'not_visible' && cause !== 'not_captured')
    : gaps;
  return alsoReads.reduce(
    (ruling, of) => overGaps(ruling, { on: 'absence', of }, gaps),
    overGaps(rulingOf(finding), { on: 'absence', of: 'tools' }, ofState),
  );
}

/** A late step can break a check but not meet one, so the check must also hold without it. */
async function find(check: BoundCheck, recording: Recording): Promise<Finding> {
  const finding = await run(check, recording);
  return finding.holds && recording.transcript.at(-1)?.late ? run(check, onTime(recording)) : finding;
}

const rulingOf = ({ holds, reason, cited }: Finding): Ruling => ({
  outcome: holds ? 'passed' : 'failed',
  score: holds ? 10 : 0,
  reasoning: reason,
  evidence: cited.map(quote),
});

/** Quotes a step, from a little before the place of interest. */
function quote({ at = 0, ...step }: Citation): Evidence {
  const from = at < QUOTE_LENGTH / 2 ? 0 : at - QUOTE_LENGTH / 3;
  const words = wordsOf(step).slice(from);
  const shown = words.slice(0, QUOTE_LENGTH).toWellFormed();
  return { quote: `${from ? '…' : ''}${shown}${words.length > QUOTE_LENGTH ? '…' : ''}`, step: step.step };
}
