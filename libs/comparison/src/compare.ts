import { isDeepStrictEqual } from 'node:util';
import {
  CHANGES,
  unresolvedAllowed,
  type ComparedSide,
  type Comparison,
  type Outcome,
  type Replay,
  type Run,
  type ScenarioChange,
} from '@greenroom/contracts';
import { standingOf } from '@greenroom/history';
import { decide, pairedDifference, type Decision, type Design, type Finding } from '@greenroom/statistics';
import { counted, firstOf } from '@greenroom/wording';
import { pair, promptsDiffer, type PairedCase, type PairedScenario, type Pairing, type Scored } from './pairing.ts';
import { inFirstRound, type Side } from './side.ts';

export interface Compared {
  comparison: Comparison;
  /** What to play next, if the verdict is in doubt and more can be played. */
  replays: Replay[];
  /** By scenario id: the ids of the criteria that the candidate fails more often than the baseline. */
  newFailures: Map<string, Set<string>>;
}

const MOST_NAMED = 10;
const PROMPT_NOTICE =
  "The judge had another release's prompt in the baseline, so judged scenarios that failed there count as changed. Make a new baseline.";
const UNPLAYED_NOTICE =
  'Something fell, and it takes further conversations to tell that from chance. A retry plays them.';
const DOUBT_NOTICE =
  'Something fell, and the conversations that could be played neither confirm it nor rule it out. Compare again, or add repetitions.';
const LOST_NOTICE = 'Passed in the baseline, and unresolved every time for the candidate, which no allowance covers';

const naming = (lead: string, names: string[]) => names.length > 0 && `${lead}: ${firstOf(names, MOST_NAMED)}.`;

/** Compares only like with like, so that a changed plan, style or judge can never pass for a better agent. */
export async function compare(
  baseline: Side,
  candidate: Side,
  design: Design,
  allowUnresolved?: string,
): Promise<Compared> {
  const pairing = pair(baseline, candidate);
  const cases = pairing.scenarios.flatMap((scenario) => scenario.cases);
  const decision = decide(cases, design);
  const obstacles = obstaclesBetween(baseline, candidate);
  const finished = baseline.run.status === 'finished' && candidate.run.status === 'finished';
  const isComparable = finished && !obstacles.length;
  const replays = isComparable ? replaysOf(decision.replays, cases, design) : [];

  // Later rounds play what was chosen for its results, so only the first gives a fair pass rate.
  const firstRound = (of: PairedCase[], name: 'baseline' | 'candidate') =>
    standingIn(of.flatMap((one) => one[name]).filter(inFirstRound({ baseline, candidate }[name].run))).counts;
  const rates = pairing.scenarios.map((scenario) => ({
    baseline: firstRound(scenario.cases, 'baseline'),
    candidate: firstRound(scenario.cases, 'candidate'),
  }));
  const difference = isComparable ? await pairedDifference(rates) : undefined;
  const isDecidable = difference !== undefined || (isComparable && decision.verdict === 'regressed');
  const describe = ({ run, side }: Side, name: 'baseline' | 'candidate'): ComparedSide => ({
    runId: run.id,
    version: run.versions[side]!,
    counts: firstRound(cases, name),
  });

  const findings = new Map(cases.map((one, place) => [one, decision.findings[place]!]));
  const result = {
    verdict: isDecidable ? decision.verdict : 'inconclusive',
    finished,
    baseline: describe(baseline, 'baseline'),
    candidate: describe(candidate, 'candidate'),
    replayed: design.replays === 'none' ? 0 : replayedIn(baseline) + replayedIn(candidate),
    difference,
    scenarios: pairing.scenarios
      .map((scenario) => changeOf(scenario, findings))
      .sort((a, b) => CHANGES.indexOf(a.change) - CHANGES.indexOf(b.change)),
    leftOut: pairing.leftOut,
    unproven: pairing.unproven,
  };
  // What a stopped run never played is not "a few unresolved conversations".
  const allowed = outcomeOf(result, candidate.run.stop ? undefined : allowUnresolved);
  // Nor is a scenario that the candidate can no longer get through, so an allowance is not all that it needs.
  const lost = allowed === 'passed' ? decision.lost : { places: [], replays: [] };
  const lostCases = new Set(lost.places.map((place) => cases[place]));
  const lostScenarios = pairing.scenarios.filter((scenario) => scenario.cases.some((one) => lostCases.has(one)));
  const notices = [
    ...obstacles,
    naming(
      LOST_NOTICE,
      lostScenarios.map(({ scenario }) => scenario.name),
    ),
    hasOtherPrompt(baseline, candidate) && PROMPT_NOTICE,
    isDecidable && decision.verdict === 'inconclusive' && (replays.length ? UNPLAYED_NOTICE : DOUBT_NOTICE),
    ...planNotices(pairing, candidate.run),
    ...caveatsOf('baseline', baseline, candidate),
    ...caveatsOf('candidate', candidate, baseline),
  ].filter((notice) => typeof notice === 'string');
  return {
    comparison: { ...result, outcome: lostCases.size ? 'unresolved' : allowed, notices: [...new Set(notices)] },
    replays: replays.length ? replays : replaysOf(lost.replays, cases, design),
    newFailures: new Map(pairing.scenarios.map((scenario) => [scenario.scenarioId, newFailuresIn(scenario)])),
  };
}

/** What a gate makes of it. It is unresolved whenever a regression could be hiding. */
function outcomeOf(comparison: Omit<Comparison, 'outcome' | 'notices'>, allowUnresolved?: string): Outcome {
  const { verdict, baseline, candidate, unproven } = comparison;
  if (verdict === 'regressed') return 'failed';
  const hasTooManyUnresolved = [baseline, candidate].some(
    ({ counts: { passed, failed, unresolved } }) =>
      unresolved > unresolvedAllowed(allowUnresolved, passed + failed + unresolved),
  );
  return verdict === 'inconclusive' || unproven.length || hasTooManyUnresolved ? 'unresolved' : 'passed';
}

const standingIn = (played: Scored[]) =>
  standingOf(played.map(({ index, comparedOutcome }) => ({ index, outcome: comparedOutcome })));

const playedBy = ({ scenarios }: Side) => [...scenarios.values()].flatMap(({ conversations }) => conversations);

const replayedIn = (side: Side) => playedBy(side).filter((played) => !inFirstRound(side.run)(played)).length;

/** The versions are interleaved, as in the first round. */
const replaysOf = (replays: Decision['replays'], cases: PairedCase[], design: Design): Replay[] =>
  replays.flatMap(({ place, times }) => {
    const { baseline, candidate } = cases[place]!;
    const originals = design.replays === 'both' ? [baseline[0]!, candidate[0]!] : [candidate[0]!];
    return Array.from({ length: times }).flatMap((_, time) =>
      originals.map(({ index }) => ({ original: index, repetition: candidate.length + time + 1 })),
    );
  });

/** The fingerprints of the criteria that the candidate fails more often than the baseline. */
function fallenIn({ criteria, failedCriteria }: PairedCase): string[] {
  const failureRate = (results: string[]) => results.filter((result) => result === 'failed').length / results.length;
  return failedCriteria.filter((_, at) => failureRate(criteria[at]!.candidate) > failureRate(criteria[at]!.baseline));
}

function newFailuresIn({ scenario, cases }: PairedScenario): Set<string> {
  const fallen = new Set(cases.flatMap(fallenIn));
  return new Set([...scenario.criteria].flatMap(([id, fingerprint]) => (fallen.has(fingerprint) ? id : [])));
}

/** A scenario takes the worst of its cases' changes, so that a fixed channel never cancels a broken one. */
function changeOf({ scenarioId, scenario, cases }: PairedScenario, findings: Map<PairedCase, Finding>): ScenarioChange {
  const byChange = Map.groupBy(cases, (one) => {
    const finding = findings.get(one)!;
    const isBlank = (played: Scored[]) => played.every(({ comparedOutcome }) => comparedOutcome === 'unresolved');
    if (finding === 'broken') return finding;
    // The conversation that used to fail may be the very one that now has no verdict.
    const mayHideFailure = finding === 'fixed' && one.outcome.candidate.includes('unresolved');
    return mayHideFailure || isBlank(one.baseline) || isBlank(one.candidate) ? 'unresolved' : finding;
  });
  const change = CHANGES.find((one) => byChange.has(one))!;
  const changed = byChange.get(change)!;
  const [shown] = changed as [PairedCase];
  const fallen = fallenIn(shown);
  const failing = shown.candidate.find(({ unmet }) => fallen.some((key) => unmet?.get(key) === 'failed'));
  const sideOf = (name: 'baseline' | 'candidate') => ({
    counts: standingIn(cases.flatMap((one) => one[name])).counts,
    index: standingIn(change === 'unchanged' ? cases.flatMap((one) => one[name]) : shown[name]).index,
  });
  const channelsOf = (some: PairedCase[]) => [...new Set(some.map(({ candidate }) => candidate[0]!.channel))];
  return {
    scenarioId,
    scenarioName: scenario.name,
    change,
    channels: change !== 'unchanged' && channelsOf(cases).length > 1 ? channelsOf(changed) : undefined,
    baseline: sideOf('baseline'),
    candidate: { ...sideOf('candidate'), ...(failing && { index: failing.index }) },
  };
}

const hasOtherPrompt = (baseline: Side, candidate: Side): boolean =>
  candidate.scenarios
    .entries()
    .some(([id, after]) => promptsDiffer(baseline.scenarios.get(id)?.judgePrompts?.all, after.judgePrompts?.all));

function obstaclesBetween(baseline: Side, candidate: Side): string[] {
  const [a, b] = [baseline.run, candidate.run];
  const differs = (field: keyof Run) => JSON.stringify(a[field]) !== JSON.stringify(b[field]);
  return [
    differs('styles') && 'One run is Quick and the other Full, so they cannot be compared.',
    differs('judgeModel') && 'The runs have different judges, so they cannot be compared.',
    differs('customerModel') && 'The runs have different customer models, so they cannot be compared.',
    !isDeepStrictEqual(baseline.guidance, candidate.guidance) &&
      "The suite's guidance differs between the runs, so they cannot be compared. Make a new baseline.",
    differs('rescoredPlanId') && 'The runs were rescored with different criteria, so they cannot be compared.',
    [a, b].some((run) => run.unevenlyJudged) &&
      'A run was rescored only in part, so it cannot be compared. Rescore all of it.',
  ].filter((obstacle) => obstacle !== false);
}

function planNotices({ scenarios, added, removed }: Pairing, run: Run) {
  const noLongerArising = scenarios
    .filter(({ cases }) => cases.some(({ outcome }) => outcome.candidate.includes('not_applicable')))
    .map(({ scenario }) => scenario.name);
  return [
    run.baseline?.partial && `Only a selection was compared: ${counted(scenarios.length, 'scenario')}.`,
    naming('New or changed since the baseline, so the candidate must pass it', [...added]),
    naming('In the baseline, and no longer checked', [...removed]),
    naming('Not counted as fixed, since the criterion that failed did not arise', noLongerArising),
  ];
}

function caveatsOf(name: string, side: Side, other: Side) {
  const { run } = side;
  const played = playedBy(side);
  const retried = played.filter(({ isRetried }) => isRetried).length;
  const revised = played.filter(({ isRevised }) => isRevised).length;
  return [
    run.stop && run.stop.message !== run.reworkFailure?.message && `Stopped early: ${run.stop.message}`,
    retried && `Retries are ignored: the first verdict counts for ${retried} of the ${name}'s conversations.`,
    revised && `A rescore, review or late call changed the outcome of ${revised} of the ${name}'s conversations.`,
    ...run.notices.map((notice) => (other.run.notices.includes(notice) ? notice : `Of the ${name}: ${notice}`)),
  ];
}
