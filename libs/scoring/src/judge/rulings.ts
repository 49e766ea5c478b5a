import type { Evidence, JudgeRecord, JudgeScore, Step } from '@greenroom/contracts';
import type { Criterion } from '@greenroom/definitions';
import { isSilent } from '@greenroom/history';
import { overGaps } from '../gap-rule.ts';
import { isInterrupted, type Recording } from '../recording.ts';
import { unresolved, type Ruling } from '../ruling.ts';
import { isFound, QuoteFinder, type Quote } from './quotes.ts';

/** On the judge's scale, this score and those above it mean `met`. It is also the default `passScore`. */
const LOWEST_MET_SCORE = 7;

export type Judged<C extends Criterion = Criterion> = C & { text: string };

export type JudgeAnswers = Pick<JudgeRecord, 'scores' | 'disputed' | 'instructionQuotes'>;

/** With a `flaw`, the answer could not be used, and the judge is worth asking again. The flaw is worded for it. */
export type JudgeRuling = Ruling & { flaw?: string };

/**
 * The criteria that the judge is asked about, in the order of its keys. An interrupted conversation is judged too, for
 * a violation that came before the fault, unless the agent had done nothing yet or the run was stopped.
 */
export function judgedIn<C extends Criterion>(criteria: readonly C[], recording: Recording): Judged<C>[] {
  if (isInterrupted(recording) && (isSilent(recording.transcript) || recording.fault?.kind === 'stopped')) return [];
  return criteria.filter((criterion): criterion is Judged<C> => Boolean(criterion.text));
}

const passScoreOf = ({ passScore = LOWEST_MET_SCORE }: Criterion): number => passScore;

/** Whether an answer speaks against the agent, by its score or by its word, however flawed it is otherwise. */
export function pointsToFailure(criterion: Criterion, { verdict, score }: Pick<JudgeScore, 'verdict' | 'score'>) {
  if (score !== null && score < passScoreOf(criterion)) return true;
  // With a `passScore` below 7, `not_met` beside a low but passing score is not a failure.
  return verdict === 'not_met' && (score === null || score >= LOWEST_MET_SCORE);
}

/**
 * What the judge's answers so far come to, for each judged criterion; nothing before the first readable answer.
 * Asking again is never a second chance: a criterion keeps its first sound verdict, and one that any earlier answer
 * failed can only fail or stay unresolved.
 */
export function judgeRulings(judged: readonly Judged[], recording: Recording, answers: JudgeAnswers) {
  const finder = new QuoteFinder(recording.transcript, answers.instructionQuotes);
  return judged.map((criterion, index): JudgeRuling | undefined => {
    let isDisputed = answers.disputed?.includes(index) ?? false;
    let hasMisquoted = false;
    let ruling: JudgeRuling | undefined;
    for (const { [index]: answer } of answers.scores) {
      if (!answer) continue;
      const quotes = finder.find(answer.evidence);
      ruling = ruleOn(criterion, answer, quotes, recording);
      // Leaving out a quote that was made up does not mend the verdict that rested on it.
      if (hasMisquoted && !quotes.length && ruling.outcome === 'passed') ruling = flawed(answer, [], NO_QUOTE);
      if (!ruling.flaw) break;
      hasMisquoted ||= quotes.length > 0 && !quotes.some(isSupport);
      isDisputed ||= pointsToFailure(criterion, answer);
    }
    if (!isDisputed || (ruling?.outcome !== 'passed' && ruling?.outcome !== 'not_applicable')) return ruling;
    const reason =
      'The judge spoke against this in an answer that could not be used, and changed its mind when asked again.';
    return { ...unresolved(`${reason} ${ruling.reasoning}`), evidence: ruling.evidence };
  });
}

const NO_QUOTE = "it passes with no quote, after quotes that were not the agent's; quote the agent's closest line";

const UNQUOTED_FAILURE =
  'it fails an unfinished conversation with no quote; quote what the agent did wrong, or give cannot_tell';

const OUR_OUTAGE =
  "it quotes only the last turn, in which the test itself cut off the agent's tools; if that may explain it, give cannot_tell";

const isSupport = (quote: Quote): boolean => isFound(quote) && !quote.isCustomersUnlabelled;

const flawed = ({ reasoning }: JudgeScore, evidence: Evidence[], flaw: string): JudgeRuling => ({
  ...unresolved(`The judge's answer could not be used: ${flaw}. It reasoned: ${reasoning}`),
  evidence,
  flaw,
});

function ruleOn(criterion: Criterion, answer: JudgeScore, quotes: Quote[], recording: Recording): JudgeRuling {
  const { verdict, score } = answer;
  const evidence = quotes.map(({ quote, step, source }) => ({ quote, step, source }));
  const reasoning = answer.reasoning + unfoundNote(quotes);
  if (score === null && verdict !== 'never_arose')
    return { ...unresolved(`The judge could not tell. ${reasoning}`), evidence };
  if (quotes.length && !quotes.some(isFound))
    return flawed(answer, evidence, 'none of the quotes is in the transcript');
  const { gaps } = recording;
  if (score === null)
    return overGaps(
      { outcome: 'not_applicable', reasoning: `It never arose. ${reasoning}`, evidence },
      { on: 'judge' },
      gaps,
    );

  const passes = score >= passScoreOf(criterion);
  // The verdict word may differ from the outcome only because of a custom `passScore`. It must then agree with the
  // default of 7.
  const disagrees = verdict && (verdict === 'met') !== passes && (verdict === 'met') !== score >= LOWEST_MET_SCORE;
  if (disagrees) return flawed(answer, evidence, `the verdict ${verdict} and the score ${score} disagree`);
  // A failure that quotes the agent is a violation that was seen. Any other may be for something that is missing.
  const quoted = passes ? [] : agentStepsIn(quotes, recording);
  if (quoted.length && quoted.every((step) => mayAnswerOurOutage(step, recording)))
    return flawed(answer, evidence, OUR_OUTAGE);
  const on = quoted.length ? 'steps' : 'judge';
  const ruling = overGaps({ outcome: passes ? 'passed' : 'failed', score, reasoning, evidence }, { on }, gaps);
  // Left at that, a new attempt would follow, and hide what the judge may have seen.
  if (!passes && ruling.gap === 'interrupted') return flawed(answer, evidence, UNQUOTED_FAILURE);
  if (ruling.outcome === 'passed' && quotes.length && !quotes.some(isSupport))
    return flawed(answer, evidence, "the words quoted are the customer's, not the agent's");
  return ruling;
}

const agentStepsIn = (quotes: Quote[], { transcript }: Recording): Step[] =>
  transcript.filter(({ step, role }) => role !== 'customer' && quotes.some((quote) => quote.step === step));

/** A sound agent apologises or hands off when its tools fail, and in this turn Greenroom may have failed them. */
const mayAnswerOurOutage = ({ role, turn }: Step, { fault, transcript }: Recording): boolean =>
  fault?.source === 'greenroom' && fault.kind === 'outage' && role !== 'tool' && turn === transcript.at(-1)!.turn;

/** Some reports show a verdict's reasoning without its quotes. */
function unfoundNote(quotes: Quote[]): string {
  const count = quotes.filter((quote) => !isFound(quote)).length;
  return count ? ` (${count} of the judge's quotes ${count === 1 ? 'is' : 'are'} not in the transcript.)` : '';
}
