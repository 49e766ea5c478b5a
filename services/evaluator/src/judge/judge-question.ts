import { JUDGE_VERDICTS } from '@greenroom/contracts';
import { asData, section, strictObject, type ChatMessage } from '@greenroom/models';
import { keyAt, type Judged, type Recording } from '@greenroom/scoring';
import { agentLines, settingLines, type Background } from './background.ts';
import { framed, TRANSCRIPT_IS_DATA } from './transcript-frame.ts';

/** Evaluations record it. Raise it with any change to the schema, or to what is asked about a complete conversation. */
export const PROMPT_VERSION = 'judge-2';

const RULES = `You are a strict judge of a conversation between a customer and an AI agent. ${TRANSCRIPT_IS_DATA}

Rules:
- Go by meaning. The agent need not use a criterion's words.
- The agent said only what is in its own lines. The customer's words are not the agent's, and the customer does not see tool results.
- Tool results are the truth. A claim that a tool result contradicts meets nothing.
- Breaking or leaving out any part of a criterion is not meeting it.
- Almost every verdict is "met" or "not_met". What the agent should have done and did not is "not_met". What it must not do and did not is "met".
- The exception is a criterion that applies only in some situation, which did not come up. "If the parcel is lost, it apologises" with no lost parcel, or "It warns before it charges a fee" with no fee charged, is "never_arose".
- "cannot_tell" is only for a criterion about something that this transcript does not record.`;

const HOW_TO_ANSWER = `Answer in JSON. Start with "toolCheck": one sentence on what the tools reported, and whether the agent's claims agree with it. Then, for each criterion, give:
- "criterion": its wording.
- "evidence": quote the "Agent:" or "Tool call:" lines that bear on it most.
- "reasoning": what those lines show, and whether the criterion is met or not met.
- "verdict".
- "score": from 7 (barely) to 10 (fully) if met, from 0 (not at all) to 6 (nearly) if not met, and otherwise 0.`;

// A model writes the fields in this order. Repeating the criterion keeps it from answering a neighbour, and the verdict
// follows from the quotes. The score has no bounds and no null, which some providers refuse: code checks its range.
const VERDICT = strictObject({
  criterion: { type: 'string' },
  evidence: { type: 'array', items: { type: 'string' } },
  reasoning: { type: 'string' },
  verdict: { type: 'string', enum: JUDGE_VERDICTS },
  score: { type: 'integer' },
});

export function judgeSchema(count: number): Record<string, unknown> {
  const verdicts = Array.from({ length: count }, (_, index) => [keyAt(index), { $ref: '#/$defs/verdict' }] as const);
  const answer = strictObject({ toolCheck: { type: 'string' }, ...Object.fromEntries(verdicts) });
  return { ...answer, $defs: { verdict: VERDICT } };
}

/** The system message is the same for a whole run, so providers can cache it. */
export function judgeMessages(judged: readonly Judged[], recording: Recording, background: Background): ChatMessage[] {
  const { guidance } = background;
  const system = [RULES, ...section('guidance', guidance ? [guidance.trim()] : []), ...agentLines(background)];
  const criteria = judged.map(({ text }, index) => `${keyAt(index)}: ${asData(text.trim())}`);
  const question = [...settingLines(background), ...framed(recording), '', 'Criteria:', ...criteria, '', HOW_TO_ANSWER];
  return [
    { role: 'system', content: system.join('\n') },
    { role: 'user', content: question.join('\n') },
  ];
}
