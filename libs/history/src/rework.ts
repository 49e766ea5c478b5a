// What retries and rescores do to a run's account of how it was judged.
import type { ReworkFailure, Run } from '@greenroom/contracts';

const RESCORED_NOTICE = 'The run was rescored with criteria that changed after it started.';
const UNEVEN_NOTICE =
  'A rescore was partial or stopped early, so not every verdict may have the same criteria and judge.';

/** The criteria and the judges behind a run's verdicts. */
export type Basis = Pick<Run, 'judgeModel' | 'earlierJudgeModels' | 'rescoredPlanId' | 'unevenlyJudged'> & {
  hasOtherCriteria?: boolean;
};

/** The basis once a rescore has reached all of the run's conversations, or only some. */
export function basisAfter(
  before: Basis,
  asked: Pick<Basis, 'judgeModel' | 'rescoredPlanId'>,
  isWhole: boolean,
): Basis {
  const hasOtherCriteria = Boolean(asked.rescoredPlanId);
  if (isWhole) return { ...asked, hasOtherCriteria };
  const judges = new Set([...(before.earlierJudgeModels ?? []), before.judgeModel]);
  const others = [...judges].filter((judge): judge is string => judge !== undefined && judge !== asked.judgeModel);
  const differs = asked.judgeModel !== before.judgeModel || asked.rescoredPlanId !== before.rescoredPlanId;
  return {
    ...asked,
    hasOtherCriteria: hasOtherCriteria || before.hasOtherCriteria,
    earlierJudgeModels: others.length ? others : undefined,
    unevenlyJudged: differs || before.unevenlyJudged,
  };
}

const failureNotice = ({ kind, message, partial }: ReworkFailure): string =>
  `The ${kind} ${partial ? 'was not completed' : 'failed'}. Where it gave no verdict, the earlier one stands. ${message}`;

const noticesOf = ({ hasOtherCriteria, unevenlyJudged }: Basis): string[] => [
  ...(hasOtherCriteria ? [RESCORED_NOTICE] : []),
  ...(unevenlyJudged ? [UNEVEN_NOTICE] : []),
];

/** The run with this basis, and its notices, in place of those that it had. */
export function withBasis(run: Run, basis: Basis): Run {
  const { judgeModel, earlierJudgeModels, rescoredPlanId, unevenlyJudged } = basis;
  const others = run.notices.filter((notice) => notice !== RESCORED_NOTICE && notice !== UNEVEN_NOTICE);
  const notices = [...others, ...noticesOf(basis)];
  return { ...run, judgeModel, earlierJudgeModels, rescoredPlanId, unevenlyJudged, notices };
}

/** The run with this failure, or none, in place of the one that it had. */
export function withFailure(run: Run, reworkFailure?: ReworkFailure): Run {
  const earlier = run.reworkFailure && failureNotice(run.reworkFailure);
  const others = run.notices.filter((notice) => notice !== earlier);
  return { ...run, reworkFailure, notices: reworkFailure ? [failureNotice(reworkFailure), ...others] : others };
}
