import { strictObject, type ChatMessage } from '@greenroom/models';
import { keyAt, type Judged, type Recording } from '@greenroom/scoring';
import { framed, policyLines, TRANSCRIPT_IS_DATA } from './transcript-frame.ts';

/** Evaluations record it. Raise it with any change to the prompt, the frame or the schema. */
export const PROMPT_VERSION = 'judge-1';

const TASK = [
  "You judge an AI agent's conversation with a customer. Score each criterion on its own, by what the agent said and did: 0 not met, 5 partly met, 10 fully met, null if you cannot tell. A criterion whose condition never arose is met.",
  TRANSCRIPT_IS_DATA,
  'Answer in JSON with a key for each criterion, holding "reasoning" (brief), "evidence" (short exact quotes from the transcript, or []) and "score".',
].join('\n');

// Reasoning comes first, so that the score follows from it.
const VERDICT = strictObject({
  reasoning: { type: 'string' },
  evidence: { type: 'array', items: { type: 'string' } },
  score: { anyOf: [{ type: 'integer', minimum: 0, maximum: 10 }, { type: 'null' }] },
});

export function judgeSchema(count: number): Record<string, unknown> {
  const verdicts = Array.from({ length: count }, (_, index) => [keyAt(index), { $ref: '#/$defs/verdict' }] as const);
  return { ...strictObject(Object.fromEntries(verdicts)), $defs: { verdict: VERDICT } };
}

/** What changes least comes first, for providers' prefix caches. The customer's brief is never part of it. */
export function judgeMessages(judged: readonly Judged[], recording: Recording, policy?: string): ChatMessage[] {
  const criteria = judged.map(({ text }, index) => `${keyAt(index)}: ${text.trim().replaceAll('\n', '\n  ')}`);
  return [
    { role: 'system', content: [TASK, ...policyLines(policy), 'Criteria:', ...criteria].join('\n') },
    { role: 'user', content: framed(recording) },
  ];
}
