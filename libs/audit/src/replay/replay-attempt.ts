import { EMPTY, headOf, type EventLog } from '@greenroom/backend';
import {
  attemptStream,
  evaluationStream,
  parseAttemptId,
  runStream,
  type AttemptEventType,
  type AttemptReplay,
  type EvaluationEventType,
  type Fault,
  type StoredEvent,
  type Verdict,
} from '@greenroom/contracts';
import { Refusal } from '@greenroom/errors';
import { attemptReport } from '@greenroom/history';
import { plainJson } from '@greenroom/json';
import { worldTextsOf } from '@greenroom/queries';
import { hasOlderRules, recompute, RULES_VERSION } from '@greenroom/scoring';
import { endStateOf } from '@greenroom/worlds';
import { recheck, type AttemptEvents, type Basis } from '../record/audit-attempt.ts';
import { linked } from '../record/chains.ts';
import { orDamage } from '../record/damage.ts';
import { RunRecord } from '../record/run-record.ts';
import { readSharedTexts } from '../record/shared-texts.ts';
import { momentOf } from './moment.ts';

const NOT_YET: Fault = { source: 'judge', kind: 'stopped', message: 'The judge has not answered yet.' };
const NO_JUDGE_YET = { model: '', promptVersion: '', answers: [], scores: [], fault: NOT_YET };

/**
 * An attempt as it stood after `at` of its events, from the log alone. Its evaluations' events count on from its own.
 */
export async function replayAttempt(
  log: EventLog,
  tenant: string,
  id: string,
  at?: number,
  withState = false,
): Promise<AttemptReplay> {
  const [allSteps, allEvaluations] = await Promise.all([
    log.read<AttemptEventType>(attemptStream(tenant, id)),
    log.read<EvaluationEventType>(evaluationStream(tenant, id)),
  ]);
  const [first] = allSteps;
  if (!first) throw new Refusal('not_found', `There is no attempt ${id}, or it has not started.`);
  const moments = [...allSteps, ...allEvaluations].map((event, place) => momentOf(event, place + 1));
  at ??= moments.length;
  if (at > moments.length)
    throw new Refusal('invalid', `The attempt has no event ${at}; it has 1 to ${moments.length}.`);

  const steps = allSteps.slice(0, at);
  const evaluations = allEvaluations.slice(0, at - steps.length);
  const record = await RunRecord.read(log, tenant, parseAttemptId(id).runId, 1);
  const { trigger, conversation } = await scheduling(record, first.causation);
  const latest = evaluations.findLast((event) => event.type === 'AttemptEvaluated');
  const started = record.last as StoredEvent<'RunStarted'>;
  const played = await record.scenario(started.data.run.planId, conversation.scenarioIndex);
  const scenario = latest ? await record.scenario(latest.data.planId, latest.data.scenarioIndex) : played;
  const texts = worldTextsOf(log, started);
  // The start is known at every moment, although a fork records it after the turns that it copied.
  const laterOpening = allSteps.slice(at).filter(({ type }) => type === 'WorldOpened');
  const world = await endStateOf([...steps, ...laterOpening], played, scenario.world, texts);

  const evaluation = latest?.data ?? { judge: NO_JUDGE_YET, verdicts: [], rulesVersion: RULES_VERSION };
  const { outcome, score, verdicts } = await recompute(scenario.criteria, steps, evaluation, world);
  const { differences } = await orDamage(check(record, { id, steps, evaluations }, { played, texts }), {});
  const hasEnded = steps.some(({ type }) => type === 'ConversationEnded');
  const seal = latest && { attempt: latest.data.evaluated, evaluation: headOf(latest) };
  const recorded = attemptReport({ id, trigger, result: latest?.data.result, seal }, steps, evaluations);
  return {
    at,
    moments,
    attempt: { ...recorded, outcome, score, criteria: latest || hasEnded ? verdicts : verdicts.map(stillOpen) },
    provisional: !latest,
    olderRules: hasOlderRules(evaluation),
    differences,
    state: withState ? plainJson(world?.state) : undefined,
  };
}

/** Replaces the reason of an unresolved verdict, which would call a conversation that is still going interrupted. */
const stillOpen = (verdict: Verdict): Verdict =>
  verdict.outcome === 'unresolved' ? { ...verdict, reasoning: 'The steps so far do not settle this.' } : verdict;

/** The run's event that caused an attempt's first. */
async function scheduling({ log, tenant, runId }: RunRecord, causation: string) {
  const after = Number(causation.split('@').at(-1)) - 1;
  const [scheduled] = await log.read<'AttemptScheduled'>(runStream(tenant, runId), { after, limit: 1 });
  return scheduled!.data;
}

async function check(
  record: RunRecord,
  attempt: AttemptEvents,
  basis: Omit<Basis, 'scenario'>,
): Promise<{ differences: string[] }> {
  for (const events of [attempt.steps, attempt.evaluations]) events.reduce(linked, EMPTY);
  await readSharedTexts(record.log, record.tenant, record.runId, [...attempt.steps, ...attempt.evaluations]);
  const differences: string[] = [];
  for (const { type, data } of attempt.evaluations) {
    if (type !== 'AttemptEvaluated') continue;
    const scenario = await record.scenario(data.planId, data.scenarioIndex);
    differences.push(...(await recheck(attempt, data, { ...basis, scenario })));
  }
  return { differences };
}
