// What a comparison takes from the one attempt of each conversation that it counts.
import type { EventLog } from '@greenroom/backend';
import {
  evaluationStream,
  parseAttemptId,
  type AttemptReport,
  type AttemptResult,
  type Conversation,
  type Outcome,
  type ScenarioChange,
} from '@greenroom/contracts';
import { decisionOf } from '@greenroom/history';
import { decidingVerdicts } from '@greenroom/scoring';
import { criterionTitleOf, faultTitle } from '@greenroom/wording';

export interface FirstVerdict {
  /** Absent unless an attempt passed or failed. */
  outcome?: Outcome;
  /** The attempt that counts, and its result. */
  attemptId?: string;
  result?: Pick<AttemptResult, 'outcome' | 'unmet' | 'neverArose'>;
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

/**
 * A comparison counts the first verdict that a conversation had, since retrying one side's failures would hide a
 * regression. Until there is one, it looks at the latest attempt.
 */
export function firstVerdictOf({ attempts, firstOutcome }: Conversation, ignored: Set<string>): FirstVerdict {
  const eligible = attempts.filter(({ id }) => !ignored.has(id));
  // The conversation as it stood before each retry, and as it stands now.
  const decisions = eligible.flatMap((_, at) =>
    eligible[at + 1]?.trigger === 'recovery'
      ? []
      : (decisionOf(eligible.slice(0, at + 1), { recovering: false }) ?? []),
  );
  const decided = decisions.find(({ outcome }) => outcome !== 'unresolved');
  const { attempt } = decided ?? decisions.at(-1) ?? {};
  return {
    outcome: decided?.outcome,
    attemptId: attempt?.id,
    result: attempt?.result,
    evaluation: attempt?.seal && { attemptId: attempt.id, version: attempt.seal.evaluation.version },
    isRetried: eligible.length < attempts.length || (decided !== undefined && decided !== decisions.at(-1)),
    isRevised: decided !== undefined && firstOutcome !== 'unresolved' && firstOutcome !== decided.outcome,
  };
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

/** Why a scenario has no verdict to compare, given the candidate's attempt that counts. */
export function causeOf(counted?: AttemptReport): string {
  if (!counted?.outcome) return 'The candidate has not played it.';
  if (counted.outcome !== 'unresolved') return 'The baseline has no verdict for it.';
  if (counted.fault) return `${faultTitle(counted.fault)}: ${counted.fault.message}`;
  const open = decidingVerdicts(counted.criteria).find(({ outcome }) => outcome === 'unresolved');
  return open ? `${criterionTitleOf(open)}: ${open.reasoning}` : 'The candidate has no verdict for it.';
}

type Explanation = Pick<ScenarioChange, 'failures' | 'customerSteps' | 'analysis' | 'notApplicable'>;

/** Why a conversation of the candidate's did not pass, from the attempt that a comparison counts. */
export function explanationOf(counted: AttemptReport, newFailures?: Set<string>): Explanation {
  if (counted.outcome === 'unresolved') {
    const deciding = decidingVerdicts(counted.criteria);
    const notApplicable = deciding.filter(({ outcome }) => outcome === 'not_applicable');
    return notApplicable.length ? { notApplicable } : {};
  }
  const failed = counted.criteria.filter(({ required, outcome }) => required && outcome === 'failed');
  // What the baseline fails too is not what broke.
  const newlyFailed = failed.filter(({ id }) => newFailures?.has(id));
  const failures = newlyFailed.length ? newlyFailed : failed;
  if (!failures.length) return {};
  const quoted = new Set(failures.flatMap(({ evidence }) => evidence.map(({ step }) => step)));
  const customerSteps = counted.transcript.flatMap(({ step, role }) =>
    role === 'customer' && quoted.has(step) ? step : [],
  );
  return { failures, customerSteps, analysis: counted.analysis };
}
