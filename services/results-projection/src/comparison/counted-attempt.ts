// What a comparison takes from the one attempt of each conversation that it counts.
import type { EventLog } from '@greenroom/backend';
import {
  evaluationStream,
  parseAttemptId,
  type AttemptReport,
  type Conversation,
  type Outcome,
  type ScenarioChange,
} from '@greenroom/contracts';
import { attemptsThatCount } from '@greenroom/history';
import { decidingVerdicts } from '@greenroom/scoring';

export interface FirstVerdict {
  index: number;
  outcome?: Outcome;
  /** The evaluation that gave the outcome. */
  evaluation?: { attemptId: string; version: number };
  isRetried: boolean;
  isRevised: boolean;
}

/** The versions of Greenroom's judge prompt behind a scenario's verdicts. A retry or a rescore can mix them. */
export interface JudgePrompts {
  all: string[];
  ofFailures: string[];
}

/** A comparison counts the first attempt with a verdict. Otherwise retrying one side's failures would hide a regression. */
const firstDecided = <Attempt>(attempts: Attempt[], outcomeOf: (attempt: Attempt) => Outcome | undefined) =>
  attempts.find((attempt) => (outcomeOf(attempt) ?? 'unresolved') !== 'unresolved');

export function firstVerdictOf({ index, attempts, firstOutcome }: Conversation): FirstVerdict {
  const counted = firstDecided(attempts, ({ result }) => result?.outcome);
  const outcome = counted?.result?.outcome;
  const isRetried = counted !== undefined && !attemptsThatCount(attempts).includes(counted);
  const isRevised = outcome !== undefined && firstOutcome !== 'unresolved' && firstOutcome !== outcome;
  const evaluation = counted?.seal && { attemptId: counted.id, version: counted.seal.evaluation.version };
  return { index, outcome, evaluation, isRetried, isRevised };
}

/** Every failure's evaluation is read. Of the passes, which excuse nothing, one is read for each retry or rescore. */
export async function readJudgePrompts(
  log: Pick<EventLog, 'read'>,
  tenant: string,
  verdicts: FirstVerdict[],
): Promise<JudgePrompts> {
  const evaluationsOf = (wanted: Outcome) =>
    verdicts.flatMap(({ outcome, evaluation }) => (outcome === wanted && evaluation ? evaluation : []));
  const promptsOf = async (evaluations: NonNullable<FirstVerdict['evaluation']>[]) => {
    const reads = evaluations.map(async ({ attemptId, version }) => {
      const range = { after: version - 1, limit: 1 };
      const [event] = await log.read<'AttemptEvaluated'>(evaluationStream(tenant, attemptId), range);
      return event?.data.judge?.promptVersion ?? [];
    });
    return (await Promise.all(reads)).flat();
  };
  const samples = new Map(
    evaluationsOf('passed').map((one) => [`${parseAttemptId(one.attemptId).number} ${one.version}`, one]),
  );
  const [failed, passed] = await Promise.all([promptsOf(evaluationsOf('failed')), promptsOf([...samples.values()])]);
  return { all: [...new Set([...failed, ...passed])], ofFailures: [...new Set(failed)] };
}

type Explanation = Pick<ScenarioChange, 'failures' | 'customerSteps' | 'analysis' | 'notApplicable'>;

/** Why a conversation of the candidate's did not pass, from the attempt that a comparison counts. */
export function explanationOf(attempts: AttemptReport[]): Explanation {
  const counted = firstDecided(attempts, ({ outcome }) => outcome);
  if (!counted) {
    const deciding = decidingVerdicts(attempts.at(-1)?.criteria ?? []);
    const notApplicable = deciding.filter(({ outcome }) => outcome === 'not_applicable');
    return notApplicable.length ? { notApplicable } : {};
  }
  const failures = counted.criteria.filter(({ required, outcome }) => required && outcome === 'failed');
  if (!failures.length) return {};
  const quoted = new Set(failures.flatMap(({ evidence }) => evidence.map(({ step }) => step)));
  const customerSteps = counted.transcript.flatMap(({ step, role }) =>
    role === 'customer' && quoted.has(step) ? step : [],
  );
  return { failures, customerSteps, analysis: counted.analysis };
}
