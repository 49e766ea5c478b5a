import {
  CAUSES,
  FaultError,
  REMEDIES,
  type Analysis,
  type Step,
  type ToolCall,
  type Unmet,
} from '@greenroom/contracts';
import type { PlannedScenario } from '@greenroom/definitions';
import type { JsonObject } from '@greenroom/json';
import { asData, section, strictObject, Unreadable } from '@greenroom/models';
import type { Recording } from '@greenroom/scoring';
import { agentLines, settingLines, type Background } from './background.ts';
import type { JudgeModel } from './judge-model.ts';
import { framed, TRANSCRIPT_IS_DATA } from './transcript-frame.ts';

const MAX_RECOMMENDATION_LENGTH = 1000;

const TASK = `An AI agent failed a test. In the test, a simulated customer talked to the agent, and the test answered the agent's tool calls. Find the likely cause of the failure.
${TRANSCRIPT_IS_DATA}

Answer in JSON with:
- "reasoning": one or two sentences on where the conversation went wrong, and who made it go wrong.
- "cause": "agent" if the agent had what it needed and still did wrong, which is the usual case; "customer" if the simulated customer left its brief, withheld a fact that it had, or left before the agent could finish; "setup" if a tool's response was missing or made no sense, the turns ran out while things were going well, or a criterion is unfair.
- "remedy", what to change: the agent's "instructions", "routing", "knowledge" or "tools", or the "test".
- "recommendation": one concrete change, in at most two sentences.`;

const ORIGINS: Record<ToolCall['origin'], string> = {
  saved: 'answered as the test saved it',
  described: "answered by a model, from the test's description",
  simulated: 'answered with a placeholder, because the test has no response for this tool',
  native: 'answered as it really would be',
  observed: 'run by the agent itself',
  unmatched: 'refused, because the test has no response for these inputs',
  invalid: 'refused, because the agent has no such tool or sent malformed inputs',
  unanswered: 'never answered',
  world: "answered by the test's code, from its state",
  sandbox: "answered by the team's own sandbox",
};

const originOf = ({ call }: Step): string => (call ? ` (${ORIGINS[call.origin]})` : '');

const SCHEMA = strictObject({
  reasoning: { type: 'string' },
  cause: { type: 'string', enum: CAUSES },
  remedy: { type: 'string', enum: REMEDIES },
  recommendation: { type: 'string' },
});

function read(answer: JsonObject): Analysis {
  const cause = CAUSES.find((known) => known === answer.cause);
  const remedy = REMEDIES.find((known) => known === answer.remedy);
  const { recommendation } = answer;
  if (!cause || !remedy || typeof recommendation !== 'string' || !recommendation.trim()) {
    throw new Unreadable('It lacks a known cause, a known remedy or a recommendation.');
  }
  return { cause, remedy, recommendation: recommendation.slice(0, MAX_RECOMMENDATION_LENGTH).toWellFormed() };
}

export interface Failure {
  scenario: PlannedScenario;
  recording: Recording;
  unmet: Unmet[];
  background: Background;
}

/** A guess at why a conversation failed. Unlike the judge, it reads the customer's brief. It is worth one try only. */
export async function analyse(model: JudgeModel, failure: Failure): Promise<Analysis | undefined> {
  const { scenario, recording, unmet, background } = failure;
  const { persona, objective, facts, script } = scenario;
  const brief = objective ? JSON.stringify({ persona, objective, facts, script }) : 'a fixed script';
  const failed = unmet
    .filter(({ outcome }) => outcome === 'failed')
    .map(({ label, reasoning }) => asData(`${label}: ${reasoning}`));
  const question = [
    `The customer's brief: ${asData(brief)}`,
    ...settingLines(background),
    ...framed(recording, originOf),
    ...section('failed_criteria', failed),
  ];
  const messages = [
    { role: 'system' as const, content: [TASK, ...agentLines(background)].join('\n') },
    { role: 'user' as const, content: question.join('\n') },
  ];
  try {
    return (await model.ask({ name: 'analysis', messages, schema: SCHEMA, read, asks: 1 })).value;
  } catch (error) {
    if (error instanceof FaultError) return undefined;
    throw error;
  }
}
