import type { Concern, Conversation, FlakyScenario, RecommendationGroup, RunInsights } from '@greenroom/contracts';
import { standingOf } from '@greenroom/history';
import { passPowerK, type Trials } from '@greenroom/statistics';
import { decided, decidingAttempt } from '@greenroom/wording';
import type { ScenarioConversations } from '../conversations-of.ts';

const MAX_LISTED = 100;
const MAX_EXAMPLES = 5;
const HIGHEST_K = 10;

/** Gathers a run's insights, a scenario at a time. */
export class InsightsBuilder {
  private readonly concerns = new Map<string, Concern>();
  private readonly groups = new Map<string, RecommendationGroup>();
  private readonly cases: Trials[] = [];
  private readonly flaky: FlakyScenario[] = [];

  constructor(private readonly repetitions: number) {}

  add(played: ScenarioConversations): void {
    for (const conversation of played) this.addFindings(conversation);
    if (this.repetitions === 1) return;

    const cases = Map.groupBy(played, ({ style, channel, side }) => `${style} ${channel} ${side}`);
    const standings = [...cases.values()].map(standingOf);
    this.cases.push(...standings.map(({ counts }) => ({ passed: counts.passed, trials: decided(counts) })));
    const mixed = standings.find(({ counts }) => counts.passed && counts.failed);
    const [{ scenarioId, scenarioName }] = played;
    if (mixed) this.flaky.push({ scenarioId, scenarioName, index: mixed.index });
  }

  insights(): RunInsights {
    const highestK = Math.min(
      this.cases.reduce((most, { trials }) => Math.max(most, trials), 0),
      HIGHEST_K,
    );
    return {
      needsAttention: [...this.concerns.values()]
        .sort(
          (a, b) =>
            b.failed - a.failed || b.unresolved - a.unresolved || (b.notApplicable ?? 0) - (a.notApplicable ?? 0),
        )
        .slice(0, MAX_LISTED),
      recommendations: [...this.groups.values()].sort((a, b) => b.count - a.count),
      reliability: Array.from({ length: highestK }, (_, i) => ({
        k: i + 1,
        chance: passPowerK(this.cases, i + 1) ?? 0,
      })),
      flakyCount: this.flaky.length,
      flaky: this.flaky.slice(0, MAX_LISTED),
    };
  }

  private addFindings(conversation: Conversation): void {
    const { index, scenarioName } = conversation;
    const { unmet = [], analysis } = decidingAttempt(conversation)?.result ?? {};
    for (const { label, outcome } of unmet) {
      const concern = this.concerns.get(label) ?? { label, failed: 0, unresolved: 0, conversations: [] };
      if (outcome === 'not_applicable') concern.notApplicable = (concern.notApplicable ?? 0) + 1;
      else concern[outcome === 'failed' ? 'failed' : 'unresolved']++;
      if (concern.conversations.length < MAX_EXAMPLES) concern.conversations.push({ index, scenarioName });
      this.concerns.set(label, concern);
    }
    if (!analysis) return;
    const { cause, remedy, recommendation: text } = analysis;
    const group = this.groups.get(`${cause} ${remedy}`) ?? { cause, remedy, count: 0, recommendations: [] };
    if (group.count++ < MAX_EXAMPLES) group.recommendations.push({ index, scenarioName, text });
    this.groups.set(`${cause} ${remedy}`, group);
  }
}
