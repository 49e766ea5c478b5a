import { FaultError } from '@greenroom/contracts';
import type { Findings } from '@greenroom/models';
import type { JudgeModel } from '../judge/judge-model.ts';
import { grade } from './grade.ts';
import { PLAIN_CASES } from './plain-cases.ts';

/** One slip is forgiven, unless it is a false pass. */
const MOST_MISTAKES = 1;

const inWords = (outcome: string): string => outcome.replace('_', ' ');

/** Has the judge grade the built-in cases, one at a time, so that a bad key costs one call and a local model copes. */
export async function checkJudge(model: JudgeModel): Promise<Findings> {
  const mistakes: string[] = [];
  let [total, falsePasses] = [0, 0];
  for (const { transcript, criteria: expected } of PLAIN_CASES) {
    const criteria = Object.keys(expected).map((text) => ({ text }));
    const graded = await grade(
      { id: 'check', transcript, criteria, complete: ['tools', 'routing', 'handoffs'] },
      model,
    );
    // After an answer in the right format, bad quotes or scores count as mistakes like any other.
    const wasRead = graded.criteria.some(({ outcome, evidence }) => outcome !== 'unresolved' || evidence.length);
    if (graded.fault && (graded.fault.kind !== 'misbehaviour' || !wasRead)) throw new FaultError(graded.fault);
    for (const { label, outcome, reasoning } of graded.criteria) {
      total++;
      if (outcome === expected[label]) continue;
      // A shared criterion that is not applicable lets its conversation pass, too.
      if (outcome === 'passed' || (outcome === 'not_applicable' && expected[label] === 'failed')) falsePasses++;
      mistakes.push(`"${label}" was ${inWords(outcome)}, not ${inWords(expected[label]!)}. ${reasoning}`);
    }
  }

  const ok = !falsePasses && mistakes.length <= MOST_MISTAKES;
  const figures = `The judge got ${total - mistakes.length} of ${total} plain cases right`;
  const passes = falsePasses ? `, and let ${falsePasses} through that it should not have` : '';
  return {
    ok,
    mistakes,
    summary: ok ? `${figures}.` : `${figures}${passes}. It is too weak to gate on: use a stronger model.`,
  };
}
