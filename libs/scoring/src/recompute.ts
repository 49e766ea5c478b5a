import { labelOf, type EndState } from '@greenroom/checks';
import type { AttemptEventType, EventData, StoredEvent, Verdict } from '@greenroom/contracts';
import type { PlannedCriterion } from '@greenroom/definitions';
import { Refusal } from '@greenroom/errors';
import { outcomeOfVerdicts, type VerdictsOutcome } from './outcome.ts';
import { recordingOf } from './recording.ts';
import { withReviewsOf } from './review.ts';
import { unresolved } from './ruling.ts';
import { verdictsOf } from './verdicts.ts';

/**
 * The version of the rules that turn steps and a judge's answers into verdicts. Raise it in any release that could give
 * the same evidence another outcome or score. Otherwise a sound record from the release before would fail `verify`.
 */
export const RULES_VERSION = 3;

type Evaluation = Pick<EventData['AttemptEvaluated'], 'judge' | 'verdicts' | 'rulesVersion'>;

export const hasOlderRules = ({ rulesVersion = 1 }: Evaluation): boolean => rulesVersion < RULES_VERSION;

/** Later rules may also derive an outcome in another way, so this code can neither check nor extend their work. */
export function refuseNewerRules({ rulesVersion = 1 }: Evaluation): void {
  if (rulesVersion <= RULES_VERSION) return;
  const versions = `version ${rulesVersion} of the scoring rules, and this Greenroom has version ${RULES_VERSION}`;
  throw new Refusal('invalid', `An evaluation was made by ${versions}. Upgrade Greenroom.`);
}

/**
 * Works a past evaluation out again, with no call: checks are rerun, and of the evaluation only the judge's scores and
 * people's reviews are taken. `criteria` are those of the scenario that it names.
 * Older rules are not kept, so their verdicts are taken as recorded, and only the outcome is derived again.
 */
export async function recompute(
  criteria: readonly PlannedCriterion[],
  attempt: readonly StoredEvent<AttemptEventType>[],
  evaluation: Evaluation,
  world?: EndState,
): Promise<VerdictsOutcome & { verdicts: Verdict[] }> {
  refuseNewerRules(evaluation);
  const verdicts = hasOlderRules(evaluation)
    ? recordedVerdicts(criteria, evaluation.verdicts)
    : withReviewsOf(evaluation.verdicts, await verdictsOf(criteria, recordingOf(attempt, world), evaluation.judge));
  return { ...outcomeOfVerdicts(verdicts), verdicts };
}

/** The plan still says which criteria count, so a record cannot pass by dropping a verdict or calling it feedback. */
function recordedVerdicts(criteria: readonly PlannedCriterion[], recorded: readonly Verdict[]): Verdict[] {
  const byId = new Map(recorded.map((verdict) => [verdict.id, verdict]));
  return criteria.map((criterion) => {
    const { id, shared } = criterion;
    const verdict = byId.get(id) ?? { id, label: labelOf(criterion), ...unresolved('No verdict was recorded.') };
    return { ...verdict, required: criterion.required !== false, shared };
  });
}
