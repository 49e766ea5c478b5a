// Decides a comparison from its results so far: a verdict, and which cases to play again while that is in doubt.
// docs/statistics.md explains the method, and decide.spec.ts measures it.
import { caseEvidence, signTest, suiteEvidence, type Pair } from './evidence.ts';
import { mean } from './tally.ts';

/** `not_applicable` is no failure, but it does not show that anything was fixed. */
export type Result = 'passed' | 'failed' | 'unresolved' | 'not_applicable';

/** Each version's results in the order of play. Those in the same place form a pair. */
export interface Series {
  baseline: Result[];
  candidate: Result[];
}

/** One scenario, on one channel, in one style. */
export interface Case {
  outcome: Series;
  /** Those of its criteria that the candidate has failed. */
  criteria: Series[];
  /** How many criteria it has in all. */
  criterionCount: number;
}

export interface Design {
  /** Which versions can be played again. */
  replays: 'both' | 'candidate' | 'none';
  /** How often the first round played each case with each version. */
  repetitions: number;
  /** How many further conversations may still be played. */
  room: number;
}

interface Replay {
  /** The case's place in the list that was given. */
  place: number;
  times: number;
}

export type Finding = 'broken' | 'flaky' | 'fixed' | 'unchanged';

export interface Decision {
  /** The verdict if nothing more is played. */
  verdict: 'regressed' | 'improved' | 'no_detectable_difference' | 'inconclusive';
  /** The next round. Empty once the comparison is decided, or can go no further. */
  replays: Replay[];
  /** For each case. */
  findings: Finding[];
  /**
   * The cases that the baseline passes and for which the candidate has no verdict at all, by place, and the round that
   * would tell a mishap from a candidate that can no longer get through them.
   */
  lost: { places: number[]; replays: Replay[] };
}

/** The chance of a false alarm that each test is allowed. With the sign test or with the suite's e-values, they sum to 5%. */
const RISK = { case: 0.005, suite: { worse: 0.03, better: 0.01 }, sign: 0.02 };
/** A case is replayed while its e-value is at least this. One lost pair is enough, and a tie after it is not. */
const SUSPICION = 2;
/** The e-value for a slight loss that keeps the suite in play. One slip stays below it, and it rises with the cost. */
const SUITE_SUSPICION = { least: 1.15, perRound: 0.35 };
/** An improvement blocks nobody, so it takes this much evidence before the suite is replayed for one. */
const PROMISE = 5;
/** Replaying a case that neither version passes this often would tell little. */
const STEADY = 0.7;
/** Where the suite cannot be replayed, a loss of this size is too large to report as no difference. */
const LARGE_LOSS = { passes: 3, share: 0.3 };
/** A case is given up on once this many of its replays are unresolved. */
const MOST_UNRESOLVED = 3;

/** The most conversations that a comparison plays, given the size of its first round. */
export const mostConversations = (firstRound: number): number =>
  firstRound + Math.min(Math.max(7 * firstRound, 32), 50_000);

/**
 * How often in a row the candidate must fail a case that a recorded baseline passed. That pass may have been luck, and
 * the more cases there are, the luckier the luckiest was.
 */
const failuresToConfirm = (cases: number): number => Math.max(6, Math.ceil(4 * Math.sqrt(cases)));

type Direction = 'worse' | 'better';

/** What the results of one case suggest, in one direction. */
interface Lead {
  place: number;
  /** How far it is towards being confirmed, which it is at 1. */
  progress: number;
  /** How many replays would confirm it, at best. */
  needs: number;
}

const isResolved = (result: Result | undefined) => result !== undefined && result !== 'unresolved';

function pairsOf({ baseline, candidate }: Series, direction: Direction, limit = Infinity): Pair[] {
  const pairs: Pair[] = [];
  for (let place = 0; place < Math.min(baseline.length, limit); place++) {
    const [before, after] = [baseline[place], candidate[place]];
    if (!isResolved(before) || !isResolved(after)) continue;
    pairs.push(
      direction === 'worse' ? [before !== 'failed', after !== 'failed'] : [after === 'passed', before !== 'failed'],
    );
  }
  return pairs;
}

/** The share of the resolved results that are no failure; NaN if there are none. */
const rateOf = (results: Result[]) => mean(results.filter(isResolved).map((result) => Number(result !== 'failed')));

class Decider {
  private readonly cases: readonly Case[];
  private readonly design: Design;
  private readonly sides: number;
  private readonly pairs: Record<Direction, Pair[][]>;
  /** The cases that look broken, and those that look fixed, by place. */
  private readonly leads: Record<Direction, Map<number, Lead>>;

  constructor(cases: readonly Case[], design: Design) {
    this.cases = cases;
    this.design = design;
    this.sides = design.replays === 'both' ? 2 : 1;
    const pairs = (direction: Direction) => cases.map(({ outcome }) => pairsOf(outcome, direction));
    this.pairs = { worse: pairs('worse'), better: pairs('better') };
    this.leads = { worse: this.leadsTo('worse'), better: this.leadsTo('better') };
  }

  decide(): Decision {
    const findings = this.cases.map((_, place) => this.findingOf(place));
    const lost = this.lost();
    if (this.isShown('worse')) return { verdict: 'regressed', replays: [], findings, lost };

    // A fall is followed up even once the candidate is better overall, so that fixes cannot hide a break.
    const isImproved = this.isShown('better');
    const canReplayBoth = this.design.replays === 'both';
    const falls = this.design.replays === 'none' ? [] : [...this.leads.worse.values()];
    const rises = canReplayBoth && !isImproved ? [...this.leads.better.values()] : [];
    const looksWorse = this.looksWorse();
    const looksBetter = canReplayBoth && !isImproved && mean(this.evidenceBesideLeads('better')) >= PROMISE;
    const replays = this.nextRound([falls, rises], canReplayBoth && (looksWorse || looksBetter));
    const verdict = isImproved ? 'improved' : 'no_detectable_difference';
    return { verdict: falls.length || looksWorse ? 'inconclusive' : verdict, replays, findings, lost };
  }

  private lost(): Decision['lost'] {
    if (this.design.replays === 'none') return { places: [], replays: [] };
    const places = this.cases.flatMap(({ outcome: { baseline, candidate } }, place) =>
      rateOf(baseline) > 0.5 && !candidate.some(isResolved) ? place : [],
    );
    const leads = places.map((place) => ({ place, progress: 0, needs: 1 }));
    return { places, replays: this.nextRound([leads], false) };
  }

  private leadsTo(direction: Direction): Map<number, Lead> {
    const leads = new Map<number, Lead>();
    for (const [place, { outcome, criteria, criterionCount }] of this.cases.entries()) {
      // A case's share of the risk is split between its outcome and its criteria. Only its outcome can be fixed.
      const tests = this.cases.length * (direction === 'worse' ? 1 + criterionCount : 1);
      for (const series of direction === 'worse' ? [outcome, ...criteria] : [outcome]) {
        const lead = this.leadIn(series, direction, tests / RISK.case);
        if (lead && lead.progress > (leads.get(place)?.progress ?? 0)) leads.set(place, { place, ...lead });
      }
    }
    return leads;
  }

  private leadIn(series: Series, direction: Direction, enough: number): Omit<Lead, 'place'> | undefined {
    const evidence = caseEvidence(pairsOf(series, direction));
    if (this.design.replays === 'candidate' && evidence < enough) {
      const failures = series.candidate.filter(isResolved).length;
      const wanted = failuresToConfirm(this.cases.length);
      const hasFallen = direction === 'worse' && rateOf(series.baseline) > 0.5 && rateOf(series.candidate) === 0;
      return hasFallen ? { progress: failures / wanted, needs: wanted - failures } : undefined;
    }
    if (evidence < SUSPICION) return undefined;
    const gain = caseEvidence([[true, false]]);
    return {
      progress: Math.log(evidence) / Math.log(enough),
      needs: Math.ceil(Math.log(enough / evidence) / Math.log(gain)),
    };
  }

  private isShown(direction: Direction): boolean {
    if (this.leads[direction].values().some(({ progress }) => progress >= 1)) return true;
    return this.design.replays === 'both'
      ? mean(suiteEvidence(this.pairs[direction])) >= 1 / RISK.suite[direction]
      : signTest(this.firstRound(direction)) <= RISK.sign;
  }

  private firstRound(direction: Direction): Pair[] {
    return this.cases.flatMap(({ outcome }) => pairsOf(outcome, direction, this.design.repetitions));
  }

  /** Whether the suite as a whole has lost more than can be put down to chance without a closer look. */
  private looksWorse(): boolean {
    if (this.design.replays === 'both') {
      const roundsWorth = mean(this.pairs.worse.map(({ length }) => length)) / this.design.repetitions;
      const bar = Math.max(SUITE_SUSPICION.least, SUITE_SUSPICION.perRound * roundsWorth);
      return this.evidenceBesideLeads('worse')[0]! >= bar;
    }
    const pairs = this.firstRound('worse');
    const passes = pairs.filter(([before]) => before).length;
    const lost = passes - pairs.filter(([, after]) => after).length;
    const isTooSmall = this.design.replays === 'none' && 0.5 ** passes > RISK.sign;
    return (lost > 0 && isTooSmall) || lost >= Math.max(LARGE_LOSS.passes, LARGE_LOSS.share * passes);
  }

  /** Cases that are being followed up anyway are no reason to replay the others. */
  private evidenceBesideLeads(direction: Direction): number[] {
    return suiteEvidence(this.pairs[direction].filter((_, place) => !this.leads[direction].has(place)));
  }

  /** `groups` are in order of importance. */
  private nextRound(groups: Lead[][], replaysSuite: boolean): Replay[] {
    const times = new Map<number, number>();
    const room = Math.floor(this.design.room / this.sides);
    let planned = 0;
    for (const { place, needs } of groups.flatMap((leads) => leads.sort((a, b) => b.progress - a.progress))) {
      // Doubling keeps the rounds few. Half the room is kept back, so that the strongest lead can be seen through.
      const wanted = Math.min(needs, this.cases[place]!.outcome.candidate.length, room);
      if (!wanted || times.has(place) || !this.canReplay(place) || (planned && planned + wanted > room / 2)) continue;
      times.set(place, wanted);
      planned += wanted;
    }
    const { repetitions } = this.design;
    const others = replaysSuite ? this.worthReplaying().filter((place) => !times.has(place)) : [];
    if (planned + others.length * repetitions <= room) for (const place of others) times.set(place, repetitions);
    return [...times].map(([place, count]) => ({ place, times: count })).sort((a, b) => a.place - b.place);
  }

  private worthReplaying(): number[] {
    const rates = this.cases.map(({ outcome }) => Math.max(rateOf(outcome.baseline), rateOf(outcome.candidate)));
    const places = [...rates.keys()].filter((place) => rates[place]! > 0 && this.canReplay(place));
    const steady = places.filter((place) => rates[place]! >= STEADY);
    return steady.length ? steady : places;
  }

  private canReplay(place: number): boolean {
    const { baseline, candidate } = this.cases[place]!.outcome;
    const isWasted = (result: Result, turn: number) =>
      turn >= this.design.repetitions && (!isResolved(result) || (this.sides === 2 && !isResolved(baseline[turn])));
    return candidate.filter(isWasted).length < MOST_UNRESOLVED;
  }

  private findingOf(place: number): Finding {
    if (this.leads.worse.has(place)) return 'broken';
    if (this.leads.better.has(place)) return 'fixed';
    const { outcome, criteria } = this.cases[place]!;
    const all = [outcome, ...criteria];
    if (this.design.replays === 'both') {
      const hasDiffered = (series: Series) =>
        pairsOf(series, 'worse').some(([before, after]) => before && !after) ||
        (series === outcome && this.pairs.better[place]!.some(([after, before]) => after && !before));
      return all.some(hasDiffered) ? 'flaky' : 'unchanged';
    }
    if (all.some(({ baseline, candidate }) => rateOf(candidate) < rateOf(baseline)))
      return this.design.replays === 'none' ? 'broken' : 'flaky';
    const passes = outcome.candidate.map((result) => (result === 'not_applicable' ? 'failed' : result));
    return rateOf(passes) > rateOf(outcome.baseline) ? 'fixed' : 'unchanged';
  }
}

/** The same results always give the same decision, so it can be made again from the log at any time. */
export const decide = (cases: readonly Case[], design: Design): Decision => new Decider(cases, design).decide();
