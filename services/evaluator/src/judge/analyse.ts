import { CAUSES, FaultError, REMEDIES, type Analysis, type Unmet } from '@greenroom/contracts';
import type { JsonObject, PlannedScenario } from '@greenroom/documents';
import { strictObject, Unreadable } from '@greenroom/models';
import type { Recording } from '@greenroom/scoring';
import type { JudgeModel } from './judge-model.ts';
import { framed, policyLines, quoted, TRANSCRIPT_IS_DATA } from './transcript-frame.ts';

const MAX_RECOMMENDATION_LENGTH = 1000;

const TASK = [
  'An AI agent failed a test in which a simulated customer talked to it. Find the likely cause.',
  TRANSCRIPT_IS_DATA,
  'Answer in JSON with:',
  '"cause": agent (it did wrong), customer (the simulated customer left its brief, or withheld facts) or setup (a criterion or saved tool response is unfair or missing);',
  '"remedy", what to change: instructions, routing, knowledge or tools of the agent, or the test;',
  '"recommendation": one concrete change, in at most two sentences.',
].join('\n');

const SCHEMA = strictObject({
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
  policy?: string;
}

/** A guess at why a conversation failed. Unlike the judge, it reads the customer's brief. It is worth one try only. */
export async function analyse(model: JudgeModel, failure: Failure): Promise<Analysis | undefined> {
  const { scenario, recording, unmet, policy } = failure;
  const { persona, objective, facts } = scenario;
  const brief = objective ? JSON.stringify({ persona, objective, facts }) : 'a fixed script';
  const failed = unmet
    .filter(({ outcome }) => outcome === 'failed')
    .map(({ label, reasoning }) => `Failed: ${quoted(label)}, because ${quoted(reasoning)}`);
  const messages = [
    { role: 'system' as const, content: [TASK, ...policyLines(policy)].join('\n') },
    { role: 'user' as const, content: [`The customer's brief: ${brief}`, framed(recording), ...failed].join('\n') },
  ];
  try {
    return (await model.ask({ name: 'analysis', messages, schema: SCHEMA, read, asks: 1 })).value;
  } catch (error) {
    if (error instanceof FaultError) return undefined;
    throw error;
  }
}
