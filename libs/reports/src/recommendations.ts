import type { Analysis, ConversationKey, Recommendation } from '@greenroom/contracts';

const EXAMPLES_PER_GROUP = 10;

/** Groups the analyses of a run's failures by cause and remedy, in bounded memory. */
export class Recommendations {
  private readonly groups = new Map<string, Recommendation>();

  add({ index, scenarioName }: ConversationKey, analysis: Analysis | undefined): void {
    if (!analysis) return;
    const { cause, remedy, recommendation } = analysis;
    const group = this.groups.get(`${cause} ${remedy}`) ?? { cause, remedy, conversations: 0, examples: [] };
    this.groups.set(`${cause} ${remedy}`, group);
    group.conversations++;
    const isNew = group.examples.every((example) => example.recommendation !== recommendation);
    if (isNew && group.examples.length < EXAMPLES_PER_GROUP)
      group.examples.push({ index, scenarioName, recommendation });
  }

  /** The most common first. */
  list(): Recommendation[] {
    return [...this.groups.values()].sort((a, b) => b.conversations - a.conversations);
  }
}
