import type { JudgeScore } from '@greenroom/contracts';
import type { Criterion } from '@greenroom/documents';
import { isInterrupted, isSilent, type Recording } from '../recording.ts';
import { unresolved, type Ruling } from '../ruling.ts';
import { QuoteFinder } from './quotes.ts';

const DEFAULT_PASS_SCORE = 7;

export type Judged<C extends Criterion = Criterion> = C & { text: string };

/**
 * The criteria that the judge is asked about, in the order of its keys. It is not asked about half a conversation,
 * where it would fail the agent for what there was no time to do.
 */
export const judgedIn = <C extends Criterion>(criteria: readonly C[], recording: Recording): Judged<C>[] =>
  isInterrupted(recording) ? [] : criteria.filter((criterion): criterion is Judged<C> => Boolean(criterion.text));

export type JudgeRuling = Ruling & { invented?: true };

/**
 * What the judge's answers so far come to, for each judged criterion; nothing before the first answer.
 * A criterion keeps its first sound verdict, so that asking again about another never rerolls it.
 */
export function judgeRulings(judged: readonly Judged[], recording: Recording, answers: readonly JudgeScore[][]) {
  const quotes = new QuoteFinder(recording.transcript);
  return judged.map((criterion, index) => {
    let ruling: JudgeRuling | undefined;
    for (const { [index]: score } of answers) {
      if (score && (!ruling || ruling.invented)) ruling = ruleOn(criterion, score, quotes, recording);
    }
    return ruling;
  });
}

function ruleOn(criterion: Criterion, answer: JudgeScore, quotes: QuoteFinder, recording: Recording): JudgeRuling {
  const { score, reasoning } = answer;
  const evidence = quotes.evidenceFor(answer.evidence);
  if (score === null) return { ...unresolved(`The judge could not tell. ${reasoning}`), evidence };
  if (evidence.length && evidence.every(({ step }) => step === undefined)) {
    return { ...unresolved("None of the judge's quotes is in the transcript."), evidence, invented: true };
  }
  if (score < (criterion.passScore ?? DEFAULT_PASS_SCORE)) return { outcome: 'failed', score, reasoning, evidence };
  if (isSilent(recording)) return unresolved('The agent said and did nothing, so there is nothing to pass.');
  return { outcome: 'passed', score, reasoning, evidence };
}
