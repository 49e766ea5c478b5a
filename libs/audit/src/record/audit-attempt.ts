import { headOf } from '@greenroom/backend';
import type { AttemptEventType, EvaluationEventType, EventData, StoredEvent, Verdict } from '@greenroom/contracts';
import type { PlannedScenario } from '@greenroom/definitions';
import { outcomeOfVerdicts, recompute, refuseNewerRules } from '@greenroom/scoring';
import { endStateOf, type WorldScenario, type WorldTexts } from '@greenroom/worlds';
import { Damage } from './damage.ts';
import { resultDigest, sealDigest, sealedBy, type Claim } from './ledger.ts';

export interface AttemptEvents {
  id: string;
  steps: StoredEvent<AttemptEventType>[];
  evaluations: StoredEvent<EvaluationEventType>[];
}

/** What an evaluation is worked out from, beside the attempt's events. */
export interface Basis {
  /** The scenario that the evaluation names. */
  scenario: Pick<PlannedScenario, 'criteria' | 'world'>;
  /** The one that the attempt ran with. */
  played: WorldScenario;
  texts: WorldTexts;
}

type Evaluation = EventData['AttemptEvaluated'];
type Scored = Pick<Verdict, 'outcome' | 'score'>;

/** Wording is left out, so that a later version may explain a verdict better and still agree with it. */
const inWords = (scored?: Scored) =>
  scored ? scored.outcome + (scored.score === undefined ? '' : ` (${scored.score})`) : 'absent';

const compare = (what: string, recorded?: Scored, found?: Scored) =>
  inWords(recorded) === inWords(found)
    ? []
    : [`${what} is recorded as ${inWords(recorded)}, but works out as ${inWords(found)}.`];

function evaluatedSteps({ id, steps }: AttemptEvents, { evaluated }: Evaluation) {
  if (headOf(steps[evaluated.version - 1]).hash !== evaluated.hash)
    throw new Damage(`Attempt ${id} is not the conversation that was evaluated.`);
  return steps.slice(0, evaluated.version);
}

/** All that can be checked once the scenario is erased: that the outcome follows from the recorded verdicts. */
export function recheckOutcome(attempt: AttemptEvents, evaluation: Evaluation): string[] {
  refuseNewerRules(evaluation);
  evaluatedSteps(attempt, evaluation);
  return compare(`Attempt ${attempt.id}`, evaluation.result, outcomeOfVerdicts(evaluation.verdicts));
}

/** Recomputes an evaluation from its attempt's steps, and lists where the record says otherwise. */
export async function recheck(attempt: AttemptEvents, evaluation: Evaluation, { scenario, played, texts }: Basis) {
  const { id } = attempt;
  const { verdicts, result } = evaluation;
  const events = evaluatedSteps(attempt, evaluation);
  const world = await endStateOf(events, played, scenario.world, texts);
  const recomputed = await recompute(scenario.criteria, events, evaluation, world);
  const byId = (list: Verdict[]) => new Map(list.map((verdict) => [verdict.id, verdict]));
  const [recorded, found] = [byId(verdicts), byId(recomputed.verdicts)];
  return [...new Set([...recorded.keys(), ...found.keys()])]
    .flatMap((key) => compare(`\`${key}\` of attempt ${id}`, recorded.get(key), found.get(key)))
    .concat(compare(`Attempt ${id}`, result, recomputed));
}

/** Throws if the events are not those that the run sealed, and lists the run's results that match no evaluation. */
export function checkClaims({ id, steps, evaluations }: AttemptEvents, claims: readonly Claim[]): string[] {
  const sealed = sealedBy(claims);
  const holds = (what: string, found: number, expected: number) => {
    if (found !== expected) throw new Damage(`${what}/${id} has ${found} events, but the run sealed ${expected}.`);
  };
  holds('attempt', steps.length, sealed.steps);
  holds('evaluation', evaluations.length, sealed.evaluations);

  return claims.flatMap(({ attemptVersion, evaluationVersion, seal, result }) => {
    const evaluation = evaluations[evaluationVersion - 1];
    if (sealDigest({ attempt: headOf(steps[attemptVersion - 1]), evaluation: headOf(evaluation) }) !== seal)
      throw new Damage(`Attempt ${id} or its evaluation does not match the run's seal.`);
    const agrees =
      !result || (evaluation?.type === 'AttemptEvaluated' && resultDigest(evaluation.data.result) === result);
    return agrees ? [] : `The run's result for attempt ${id} is not that of its evaluation.`;
  });
}
