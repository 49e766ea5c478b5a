import { hashOf } from '@greenroom/backend';
import {
  OUTCOMES,
  parseAttemptId,
  type AttemptResult,
  type ComparisonVerdict,
  type Counts,
  type EventData,
  type Outcome,
  type RunEventType,
  type Seal,
  type StoredEvent,
} from '@greenroom/contracts';
import { decisionOf, inBrief, type Tried } from '@greenroom/history';
import { worstOf } from '@greenroom/scoring';

/** What one AttemptSettled says of its attempt. It holds digests, so that the largest run's fit in memory. */
export interface Claim {
  attemptVersion: number;
  evaluationVersion: number;
  seal: string;
  /** Absent when the run gave up on the attempt, so that no evaluation stands behind the result. */
  result?: string;
}

export const sealDigest = ({ attempt, evaluation }: Seal): string => hashOf(`${attempt.hash} ${evaluation.hash}`);
export const resultDigest = (result: AttemptResult): string => hashOf(JSON.stringify(result));

const wasAbandoned = ({ outcome, fault, unmet }: AttemptResult) =>
  outcome === 'unresolved' && fault?.source === 'greenroom' && !unmet.length;

const OUTCOMES_OF_VERDICT: Record<ComparisonVerdict, Outcome[]> = {
  regressed: ['failed'],
  inconclusive: ['unresolved'],
  improved: ['passed', 'unresolved'],
  no_detectable_difference: ['passed', 'unresolved'],
};

const inWords = (counts: Counts) => OUTCOMES.map((outcome) => `${counts[outcome]} ${outcome}`).join(', ');

/** Follows a run's stream: collects the plans and attempts that it refers to, and recounts its outcomes. */
export class Ledger {
  /** The run's own, and then those of its rescores. */
  readonly planIds = new Set<string>();
  /** By attempt id, in the order of scheduling. */
  readonly claims = new Map<string, Claim[]>();
  /** By conversation. */
  private readonly attempts = new Map<number, (Tried & { number: number })[]>();
  private readonly outcomes = new Map<number, Outcome>();
  private readonly counts: Counts = { passed: 0, failed: 0, unresolved: 0 };
  private total = 0;

  /** Gives a message if the event's counts or outcome do not follow from the events before it. */
  take({ type, data, version }: StoredEvent<RunEventType>): string | undefined {
    switch (type) {
      case 'RunStarted':
        this.planIds.add(data.run.planId);
        this.total = data.run.total;
        return undefined;
      case 'RoundStarted':
        this.total += data.replays.length;
        return data.total === this.total ? undefined : `Event ${version} miscounts the run's conversations.`;
      case 'RunReopened':
        if (data.rework.kind === 'rescore' && data.rework.planId) this.planIds.add(data.rework.planId);
        return undefined;
      case 'AttemptScheduled': {
        const { index, number } = parseAttemptId(data.attemptId);
        if (!this.attempts.has(index)) this.attempts.set(index, []);
        this.attempts.get(index)!.push({ number, trigger: data.trigger });
        this.claims.set(data.attemptId, []);
        return undefined;
      }
      case 'AttemptSettled':
        this.takeResult(data);
        return this.miscount(version, data.counts);
      case 'ConversationSkipped':
        this.decide(data.conversation.index, 'unresolved');
        return this.miscount(version, data.counts);
      case 'RunFinished':
        return this.miscount(version, data.counts) ?? this.misjudgement(version, data);
      default:
        return undefined;
    }
  }

  private takeResult(settled: EventData['AttemptSettled']): void {
    const { attemptId, result, seal } = settled;
    const claim = {
      attemptVersion: seal.attempt.version,
      evaluationVersion: seal.evaluation.version,
      seal: sealDigest(seal),
      result: wasAbandoned(result) ? undefined : resultDigest(result),
    };
    this.claims.set(attemptId, (this.claims.get(attemptId) ?? []).concat(claim));
    const { index, number } = parseAttemptId(attemptId);
    const attempts = this.attempts.get(index) ?? [];
    const attempt = attempts.findLast((one) => one.number === number);
    if (attempt) attempt.result = inBrief(result);
    const decision = decisionOf(attempts, settled);
    if (decision) this.decide(index, decision.outcome);
  }

  private decide(index: number, outcome: Outcome): void {
    const before = this.outcomes.get(index);
    if (before) this.counts[before]--;
    this.counts[outcome]++;
    this.outcomes.set(index, outcome);
  }

  private miscount(version: number, recorded: Counts): string | undefined {
    if (OUTCOMES.every((outcome) => recorded[outcome] === this.counts[outcome])) return undefined;
    return `Event ${version} of the run counts ${inWords(recorded)}, but its attempts give ${inWords(this.counts)}.`;
  }

  private misjudgement(version: number, { outcome: recorded, verdict }: EventData['RunFinished']): string | undefined {
    if (this.outcomes.size !== this.total)
      return `Event ${version} finishes the run with ${this.outcomes.size} of its ${this.total} conversations.`;
    // A verdict may rest on another run. Whoever reads the comparison works it out afresh from the attempts.
    if (verdict)
      return OUTCOMES_OF_VERDICT[verdict].includes(recorded)
        ? undefined
        : `Event ${version} calls the comparison ${recorded}, but its verdict is ${verdict}.`;
    const outcome = worstOf(OUTCOMES.filter((one) => this.counts[one]).map((one) => ({ outcome: one })));
    return outcome === recorded ? undefined : `Event ${version} calls the run ${recorded}, but it is ${outcome}.`;
  }
}

/** How much of an attempt's two streams the run has sealed. */
export const sealedBy = (claims: readonly Claim[]) => ({
  steps: Math.max(0, ...claims.map(({ attemptVersion }) => attemptVersion)),
  evaluations: Math.max(0, ...claims.map(({ evaluationVersion }) => evaluationVersion)),
});
