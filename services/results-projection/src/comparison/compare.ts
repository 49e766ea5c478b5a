import { isDeepStrictEqual } from 'node:util';
import {
  CHANGES,
  OUTCOMES,
  type Change,
  type ComparedSide,
  type Comparison,
  type Counts,
  type LeftOut,
  type Run,
  type ScenarioChange,
  type ScenarioSide,
} from '@greenroom/contracts';
import type { Guidance } from '@greenroom/definitions';
import { isUnevenlyJudged } from '@greenroom/history';
import { pairedDifference, passRateOf, sizeOf, type ScenarioPair } from '@greenroom/statistics';
import type { JudgePrompts } from './counted-attempt.ts';

interface PlayedScenario extends ScenarioSide {
  name: string;
  /** Equal only when the scenario, its criteria and the suite's guidance are. */
  fingerprint: string;
  /** Absent when it has no criterion for the judge. */
  judgePrompts?: JudgePrompts;
  /** Conversations whose counted verdict a rescore or a review has changed. */
  revised: number;
  /** Conversations that were played again after they had a verdict. */
  retried: number;
}

/** One version's results, by scenario id. */
export interface Side {
  run: Run;
  side: number;
  scenarios: Map<string, PlayedScenario>;
  guidance?: Guidance;
}

const PROMPT_NOTICE =
  "The judge had another release's prompt in the baseline, so judged scenarios that failed there count as changed. Make a new baseline.";

const anyDiffer = (these: string[] = [], those: string[] = []): boolean =>
  these.some((one) => those.some((other) => one !== other));

const promptsDiffer = (baseline: Side, candidate: Side): boolean =>
  candidate.scenarios
    .entries()
    .some(([id, after]) => anyDiffer(baseline.scenarios.get(id)?.judgePrompts?.all, after.judgePrompts?.all));

const TOO_SMALL_NOTICE =
  'The pass rate fell, and with so few passing scenarios not even the loss of all could be told from noise. Add scenarios.';

/** Compares only like with like, so that a changed plan, style or judge can never pass for a better agent. */
export async function compare(baseline: Side, candidate: Side): Promise<Comparison> {
  const { scenarios, leftOut, unproven } = pair(baseline, candidate);
  const obstacles = obstaclesBetween(baseline, candidate);
  const finished = baseline.run.status === 'finished' && candidate.run.status === 'finished';
  const pairs = scenarios.map((scenario) => ({
    baseline: scenario.baseline.counts,
    candidate: scenario.candidate.counts,
  }));
  const measured = finished && !obstacles.length ? await pairedDifference(pairs) : undefined;
  const { verdict, ...difference } = measured ?? { verdict: 'inconclusive' as const };
  const isTooSmall = measured !== undefined && measured.difference < 0 && !(await couldRegress(pairs));
  return {
    verdict: isTooSmall ? 'inconclusive' : verdict,
    finished,
    baseline: describe(
      baseline,
      pairs.map((counts) => counts.baseline),
    ),
    candidate: describe(
      candidate,
      pairs.map((counts) => counts.candidate),
    ),
    difference: 'low' in difference ? difference : undefined,
    scenarios: scenarios.sort((a, b) => CHANGES.indexOf(a.change) - CHANGES.indexOf(b.change)),
    leftOut,
    unproven,
    notices: [
      ...new Set([
        ...obstacles,
        ...(promptsDiffer(baseline, candidate) ? [PROMPT_NOTICE] : []),
        ...(isTooSmall ? [TOO_SMALL_NOTICE] : []),
        ...caveatsOf('baseline', baseline, candidate),
        ...caveatsOf('candidate', candidate, baseline),
      ]),
    ],
  };
}

/** Whether a candidate that failed everything would be called regressed. If not, no drop can be ruled out. */
async function couldRegress(pairs: ScenarioPair[]): Promise<boolean> {
  const worst = pairs.map(({ baseline, candidate }) => ({
    baseline,
    candidate: { passed: 0, failed: sizeOf(candidate) },
  }));
  return (await pairedDifference(worst))?.verdict === 'regressed';
}

function pair(baseline: Side, candidate: Side): Pick<Comparison, 'scenarios' | 'leftOut' | 'unproven'> {
  const scenarios: ScenarioChange[] = [];
  const unproven: string[] = [];
  const removed = [...baseline.scenarios].filter(([id]) => !candidate.scenarios.has(id)).map(([, { name }]) => name);
  const leftOut: LeftOut = { added: [], removed, changed: [] };
  for (const [scenarioId, after] of candidate.scenarios) {
    const before = baseline.scenarios.get(scenarioId);
    // A baseline failure under another judge prompt may be that prompt's fault, so it must not excuse the candidate.
    const isInDoubt = anyDiffer(before?.judgePrompts?.ofFailures, after.judgePrompts?.all);
    if (before?.fingerprint !== after.fingerprint || isInDoubt) {
      leftOut[before ? 'changed' : 'added'].push(after.name);
      if (after.counts.failed || after.counts.unresolved) unproven.push(after.name);
      continue;
    }
    scenarios.push({
      scenarioId,
      scenarioName: after.name,
      change: changeOf(before.counts, after.counts),
      baseline: { counts: before.counts, index: before.index },
      candidate: { counts: after.counts, index: after.index },
    });
  }
  return { scenarios, leftOut, unproven };
}

function changeOf(before: Counts, after: Counts): Change {
  if (!sizeOf(before) || !sizeOf(after)) return 'unresolved';
  const gain = passRateOf(after) - passRateOf(before);
  if (gain < 0) return 'broken';
  // The conversations that used to fail may be the very ones that now have no verdict.
  if (gain > 0) return after.unresolved ? 'unresolved' : 'fixed';
  return 'unchanged';
}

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
    [a, b].some(isUnevenlyJudged) && 'A run was rescored only in part, so it cannot be compared. Rescore all of it.',
  ].filter((obstacle) => obstacle !== false);
}

function caveatsOf(name: string, { run, scenarios }: Side, other: Side): string[] {
  const total = (what: 'revised' | 'retried') => scenarios.values().reduce((sum, played) => sum + played[what], 0);
  const [revised, retried] = [total('revised'), total('retried')];
  return [
    run.stop && `Stopped early: ${run.stop.message}`,
    retried && `Retries are ignored: the first verdict counts for ${retried} of the ${name}'s conversations.`,
    revised && `A rescore, review or late call changed the outcome of ${revised} of the ${name}'s conversations.`,
    ...run.notices.map((notice) => (other.run.notices.includes(notice) ? notice : `Of the ${name}: ${notice}`)),
  ].filter((caveat) => typeof caveat === 'string');
}

function describe({ run, side }: Side, all: Counts[]): ComparedSide {
  const counts = { passed: 0, failed: 0, unresolved: 0 };
  for (const scenario of all) for (const outcome of OUTCOMES) counts[outcome] += scenario[outcome];
  return { runId: run.id, version: run.versions[side]!, counts };
}
