// Lines up what two versions played: scenario by scenario, channel by channel, and criterion by criterion.
import type { LeftOut } from '@greenroom/contracts';
import type { Case, Result } from '@greenroom/statistics';
import type { Played, PlayedScenario, Side } from './side.ts';

/** One version's conversations of a case, each with its results on the criteria that both plans have. */
export interface Scored extends Played {
  comparedOutcome: 'passed' | 'failed' | 'unresolved';
  /** By fingerprint. A criterion that is not listed passed. Absent when nothing was evaluated. */
  unmet?: Map<string, Result>;
}

export interface PairedCase extends Case {
  baseline: Scored[];
  candidate: Scored[];
  /** The fingerprint of each of `criteria`. */
  failedCriteria: string[];
}

export interface PairedScenario {
  scenarioId: string;
  scenario: PlayedScenario;
  cases: PairedCase[];
}

export interface Pairing {
  scenarios: PairedScenario[];
  leftOut: LeftOut;
  /** The scenarios in which the candidate did not pass something that has no baseline. */
  unproven: string[];
  /** The criteria and channels of compared scenarios that only one plan has. */
  added: Set<string>;
  removed: Set<string>;
}

export const promptsDiffer = (these: string[] = [], those: string[] = []): boolean =>
  these.some((one) => those.some((other) => one !== other));

export function pair(baseline: Side, candidate: Side): Pairing {
  const removed = [...baseline.scenarios].filter(([id]) => !candidate.scenarios.has(id)).map(([, { name }]) => name);
  const pairing: Pairing = {
    scenarios: [],
    leftOut: { added: [], removed: candidate.run.baseline?.partial ? [] : removed, changed: [] },
    unproven: [],
    added: new Set(),
    removed: new Set(),
  };
  for (const [scenarioId, after] of candidate.scenarios) {
    const before = baseline.scenarios.get(scenarioId);
    const cases = before && isSame(before, after) ? casesOf(before, after) : [];
    if (before && cases.length) {
      pairing.scenarios.push({ scenarioId, scenario: after, cases });
      for (const part of partsOnlyIn(after, before)) pairing.added.add(part);
      for (const part of partsOnlyIn(before, after)) pairing.removed.add(part);
    } else pairing.leftOut[before ? 'changed' : 'added'].push(after.name);
    if (isUnproven(after, cases, before, candidate.run.repetitions)) pairing.unproven.push(after.name);
  }
  return pairing;
}

/** A baseline failure under another judge prompt may be that prompt's fault, so it must not excuse the candidate. */
const isSame = (before: PlayedScenario, after: PlayedScenario) =>
  before.fingerprint === after.fingerprint && !promptsDiffer(before.judgePrompts?.ofFailures, after.judgePrompts?.all);

const caseKey = ({ channel, style }: Played) => `${channel} ${style}`;

function casesOf(before: PlayedScenario, after: PlayedScenario): PairedCase[] {
  const common = new Set(before.criteria.values()).intersection(new Set(after.criteria.values()));
  if (!common.size) return [];
  const byCase = ({ conversations, criteria }: PlayedScenario) =>
    Map.groupBy(
      conversations.map((played) => scored(played, criteria, common)),
      caseKey,
    );
  const earlier = byCase(before);
  return [...byCase(after)].flatMap(([key, candidate]) => {
    const baseline = earlier.get(key);
    return baseline ? caseOf(baseline, candidate, common.size) : [];
  });
}

function scored(played: Played, criteria: Map<string, string>, common: Set<string>): Scored {
  const { result } = played;
  if (!result || (result.outcome === 'unresolved' && !result.unmet.length))
    return { ...played, comparedOutcome: 'unresolved' };
  const compared = <T extends { id: string }>(all: T[]) => all.filter(({ id }) => common.has(criteria.get(id) ?? ''));
  const deciding = compared(result.unmet);
  const unmet = new Map<string, Result>();
  for (const { id } of compared(result.neverArose ?? [])) unmet.set(criteria.get(id)!, 'not_applicable');
  for (const { id, outcome } of deciding) unmet.set(criteria.get(id)!, outcome);
  const hasFailed = deciding.some(({ outcome }) => outcome === 'failed');
  return { ...played, unmet, comparedOutcome: hasFailed ? 'failed' : deciding.length ? 'unresolved' : 'passed' };
}

const failedIn = (played: Scored[]) =>
  new Set(played.flatMap(({ unmet = [] }) => [...unmet].flatMap(([key, result]) => (result === 'failed' ? key : []))));

function caseOf(baseline: Scored[], candidate: Scored[], criterionCount: number): PairedCase {
  const resultsOn = (key: string, played: Scored[]) =>
    played.map(({ unmet }): Result => (unmet ? (unmet.get(key) ?? 'passed') : 'unresolved'));
  const failedBefore = [...failedIn(baseline)];
  // A failure whose situation merely no longer comes up has not been fixed.
  const outcomeOf = ({ comparedOutcome, unmet }: Scored): Result =>
    comparedOutcome === 'passed' && failedBefore.some((key) => unmet?.get(key) === 'not_applicable')
      ? 'not_applicable'
      : comparedOutcome;
  const failedCriteria = [...failedIn(candidate)];
  return {
    baseline,
    candidate,
    outcome: { baseline: baseline.map(({ comparedOutcome }) => comparedOutcome), candidate: candidate.map(outcomeOf) },
    criteria: failedCriteria.map((key) => ({
      baseline: resultsOn(key, baseline),
      candidate: resultsOn(key, candidate),
    })),
    failedCriteria,
    criterionCount,
  };
}

function* partsOnlyIn(scenario: PlayedScenario, other: PlayedScenario): Generator<string> {
  const known = new Set(other.criteria.values());
  for (const [id, fingerprint] of scenario.criteria) if (!known.has(fingerprint)) yield `criterion ${id}`;
  const channelsOf = ({ conversations }: PlayedScenario) => new Set(conversations.map(({ channel }) => channel));
  for (const channel of channelsOf(scenario).difference(channelsOf(other))) yield `channel ${channel}`;
}

function isUnproven(
  { conversations, criteria }: PlayedScenario,
  cases: PairedCase[],
  before: PlayedScenario | undefined,
  repetitions: number,
): boolean {
  const known = new Set(before?.criteria.values());
  const compared = new Map(cases.flatMap(({ candidate }) => candidate.map((one) => [one.index, one.comparedOutcome])));
  return conversations.some(({ index, outcome, result, repetition }) => {
    if (!compared.has(index)) return outcome !== 'passed';
    const unmet = result?.unmet.filter(({ id }) => !known.has(criteria.get(id) ?? '')) ?? [];
    // A conversation that is unresolved as a whole is counted as such, where an allowance can cover it.
    const isOnlyDoubt = repetition <= repetitions && compared.get(index) !== 'unresolved';
    return unmet.some((criterion) => criterion.outcome === 'failed' || isOnlyDoubt);
  });
}
