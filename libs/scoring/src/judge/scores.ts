import { JUDGE_VERDICTS, type JudgeScore } from '@greenroom/contracts';
import { isObject, type Json, type JsonObject } from '@greenroom/json';

/** The name under which the judge answers for the judged criterion at this place. */
export const keyAt = (index: number): string => `c${index + 1}`;

function readScore(entry: Json | undefined, key: string): JudgeScore | string {
  if (!isObject(entry)) return `It has no verdict for ${key}.`;
  const { reasoning, evidence, score } = entry;
  if (typeof reasoning !== 'string') return `It has no reasoning for ${key}.`;
  if (!Array.isArray(evidence) || !evidence.every((quote) => typeof quote === 'string')) {
    return `The evidence for ${key} is not a list of quotes.`;
  }
  const verdict = JUDGE_VERDICTS.find((known) => known === entry.verdict);
  if (!verdict && entry.verdict !== undefined) return `The verdict for ${key} is none of ${JUDGE_VERDICTS.join(', ')}.`;

  const isScore = typeof score === 'number' && score >= 0 && score <= 10;
  // The schema demands a score even where there is nothing to score.
  const isUnscored = verdict ? verdict === 'never_arose' || verdict === 'cannot_tell' : score === null;
  if (isUnscored) return { reasoning, evidence, verdict, score: null };
  return isScore ? { reasoning, evidence, verdict, score } : `The score for ${key} is not a number from 0 to 10.`;
}

/** Reads an answer whole or not at all: a judge that lost its place may have scored the wrong criteria. */
export function readScores(answer: JsonObject, count: number): { scores: JudgeScore[] } | { flaw: string } {
  const keys = Array.from({ length: count }, (_, index) => keyAt(index));
  const stray = Object.keys(answer).find((key) => /^c\d{1,9}$/i.test(key) && !keys.includes(key));
  if (stray) return { flaw: `It scores ${stray}, which was not asked for.` };
  const read = keys.map((key) => readScore(answer[key], key));
  const flaw = read.find((entry) => typeof entry === 'string');
  return flaw ? { flaw } : { scores: read.filter((entry) => typeof entry !== 'string') };
}

/** A verdict or a score in an answer that is not readable as a whole. With no `index`, it may be any criterion's. */
export type Fragment = Pick<JudgeScore, 'verdict' | 'score'> & { index?: number };

const KEY = /(?<!\\)["']c(\d{1,9})["']\s*:/i;
const NOT_MET = /\bnot[ _-]met\b|"not_m?e?$/i;
const UNSCORED = /\b(never[ _-]arose|cannot[ _-]tell)\b/i;
// A number at the very end may be the first digit of 10.
const SCORE = /\bscore["'*]*\s*[:=]?\s*["']?(\d+(?:\.\d+)?)(?=\D)/gi;

/**
 * What can be made out in an answer that was cut off, has another shape or is prose. It decides nothing, but shows what
 * the judge was about to fail, so it is read broadly.
 */
export function fragmentsOf(answer: string, count: number): Fragment[] {
  const [preamble = '', ...keyed] = answer.split(KEY);
  const indexes = keyed.filter((_, at) => at % 2 === 0).map((number) => Number(number) - 1);
  // If the judge counts from 0, or past the last criterion, its keys cannot be matched to criteria.
  const keysHold = indexes.every((index) => index >= 0 && index < count);
  return [
    ...fragmentsIn(preamble),
    ...indexes.flatMap((index, at) => fragmentsIn(keyed[2 * at + 1]!, keysHold ? index : undefined)),
  ];
}

function fragmentsIn(text: string, index?: number): Fragment[] {
  const verdict = NOT_MET.test(text) ? 'not_met' : undefined;
  if (!verdict && UNSCORED.test(text)) return [];
  const scores = Array.from(text.matchAll(SCORE), ([, score]) => Number(score));
  if (!scores.length) return verdict ? [{ index, verdict, score: null }] : [];
  return [{ index, verdict, score: scores.reduce((a, b) => Math.min(a, b)) }];
}
