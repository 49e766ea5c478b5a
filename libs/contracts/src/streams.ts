import { hash, randomBytes } from 'node:crypto';
import type { ContentReference } from './records/catalog.ts';
import { OPERATOR_TENANT } from './requests/request.ts';

export interface Stream {
  tenant: string;
  /** `kind/id` */
  stream: string;
}

const named =
  (kind: string) =>
  (tenant: string, id: string): Stream => ({ tenant, stream: `${kind}/${id}` });

export const tenantStream = (tenant: string): Stream => named('tenant')(tenant, tenant);
export const usageStream = (tenant: string): Stream => named('usage')(tenant, tenant);
export const connectionStream = (name: string): Stream => named('connection')(OPERATOR_TENANT, name);
export const criteriaLibraryStream = (name: string): Stream => named('criteria-library')(OPERATOR_TENANT, name);
export const agentStream = named('agent');
export const suiteStream = named('suite');
export const pointStream = named('point');
export const planStream = named('plan');
/** One prefix covers a suite's scenarios, and a longer one each version of one. Its id is hashed as it can be any text. */
export const scenarioStream = (tenant: string, suiteId: string, { scenarioId, contentId }: ContentReference): Stream =>
  named('scenario')(tenant, `${suiteId}/${hash('sha256', scenarioId).slice(0, 16)}/${contentId}`);
/** A world's code or starting state. It shares the prefix of the suite's scenarios, so whatever removes those removes it. */
export const worldTextStream = (tenant: string, suiteId: string, textId: string): Stream =>
  named('scenario')(tenant, `${suiteId}/world/${textId}`);
export const openedStream = named('opened');
/** A plan's id is shared by every run that uses it, so a plan that came in an export must not take that name. */
export const openedPlanStream = (tenant: string, runId: string, planId: string): Stream =>
  openedStream(tenant, `${runId}.${planId}`);
/** The same holds for the scenarios that such a plan refers to. */
export const openedScenarioStream = (runId: string, { tenant, stream }: Stream): Stream =>
  openedStream(tenant, `${runId}.${stream}`);
export const runStream = named('run');
export const runNumbersStream = named('run-numbers');
export const attemptStream = named('attempt');
export const chatStream = named('chat');
export const evaluationStream = named('evaluation');
/** Named by its run first, so that erasing the run finds it. */
export const sharedTextStream = (tenant: string, runId: string, textId: string): Stream =>
  named('shared-text')(tenant, `${runId}.${textId}`);
/** The state that a sandbox's sessions start from. It goes with the run that found it. */
export const sandboxStateStream = (tenant: string, runId: string, textId: string): Stream =>
  sharedTextStream(tenant, runId, `state-${textId}`);
export const parkedStream = named('parked');
export const headsStream = (tenant: string): Stream => named('audit')(tenant, 'heads');
export const exportsStream = (tenant: string): Stream => named('exports')(tenant, 'all');

/** How the names of a run's streams begin. Every run's id has the same length, so none begins with another. */
export const prefixesOfRun = (runId: string): string[] =>
  ['run', 'attempt', 'evaluation', 'shared-text', 'opened', 'parked'].map((kind) => `${kind}/${runId}`);

/** The collection of documents that are derived from one stream each. A key starts with its stream's name and a slash. */
export const SNAPSHOTS = 'snapshots';

export const planStreamOf = (tenant: string, run: { id: string; signer?: string }, planId: string): Stream =>
  run.signer ? openedPlanStream(tenant, run.id, planId) : planStream(tenant, planId);

export const idOf = ({ stream }: Stream): string => stream.slice(stream.indexOf('/') + 1);

/** How the ids that are made at this time begin. */
export const idPrefixAt = (epochMs: number): string => Math.max(epochMs, 0).toString(36).padStart(9, '0');

/** An id that sorts by the time of its making. */
export const newId = (): string => idPrefixAt(Date.now()) + randomBytes(5).toString('hex');

/** An attempt's id is derived from its position in the run, so scheduling it twice cannot start it twice. */
export const attemptId = (runId: string, index: number, number: number): string => `${runId}.${index}.${number}`;

export function parseAttemptId(id: string): { runId: string; index: number; number: number } {
  const [runId = '', index, number] = id.split('.');
  return { runId, index: Number(index), number: Number(number) };
}

/** The run that a run, attempt, evaluation or shared text stream belongs to. */
export const runIdOf = (stream: Stream): string => parseAttemptId(idOf(stream)).runId;
