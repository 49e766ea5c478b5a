import type { JudgeScore } from '@greenroom/contracts';
import { isObject, type Json, type JsonObject } from '@greenroom/documents';

/** The name under which the judge answers for the judged criterion at this place. */
export const keyAt = (index: number): string => `c${index + 1}`;

function readScore(entry: Json | undefined, key: string): JudgeScore | string {
  if (!isObject(entry)) return `It has no verdict for ${key}.`;
  const { reasoning, evidence, score } = entry;
  if (typeof reasoning !== 'string') return `It has no reasoning for ${key}.`;
  if (!Array.isArray(evidence) || !evidence.every((quote) => typeof quote === 'string')) {
    return `The evidence for ${key} is not a list of quotes.`;
  }
  if (score === null || (typeof score === 'number' && score >= 0 && score <= 10)) return { reasoning, evidence, score };
  return `The score for ${key} is not a number from 0 to 10.`;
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
