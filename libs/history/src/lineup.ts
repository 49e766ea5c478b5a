import type { ConversationKey, RunDefinition, Style } from '@greenroom/contracts';
import {
  isFullyScripted,
  modelsNeededBy,
  type Channel,
  type Models,
  type PlannedScenario,
} from '@greenroom/definitions';

/** As much of a scenario as it takes to lay out its conversations. */
export interface Entry {
  id: string;
  name: string;
  channels: Channel[];
  scripted: boolean;
  needs: (keyof Models)[];
  hasHistory?: boolean;
}

export const entryOf = (scenario: PlannedScenario): Entry => ({
  id: scenario.id,
  name: scenario.name,
  channels: scenario.channels,
  scripted: isFullyScripted(scenario),
  needs: modelsNeededBy(scenario),
  hasHistory: Boolean(scenario.history?.length),
});

export type Multipliers = Pick<RunDefinition, 'styles' | 'repetitions'> & { sides: number };

const stylesOf = (entry: Pick<Entry, 'scripted'>, styles: Style[]) => (entry.scripted ? styles.slice(0, 1) : styles);

export const conversationCount = (
  entry: Pick<Entry, 'channels' | 'scripted'>,
  { styles, repetitions, sides }: Multipliers,
) => entry.channels.length * stylesOf(entry, styles).length * repetitions * sides;

/** Numbers a run's conversations: by scenario, channel, style and repetition, with the versions interleaved. */
export class Lineup {
  readonly total: number;
  private readonly starts: number[];

  constructor(
    readonly entries: Entry[],
    private readonly multipliers: Multipliers,
  ) {
    let total = 0;
    this.starts = entries.map((entry) => {
      const start = total;
      total += conversationCount(entry, multipliers);
      return start;
    });
    this.total = total;
  }

  at(index: number): ConversationKey {
    const scenarioIndex = this.scenarioIndexOf(index);
    const entry = this.entries[scenarioIndex]!;
    const styles = stylesOf(entry, this.multipliers.styles);
    let rest = index - this.starts[scenarioIndex]!;
    const take = (choices: number) => {
      const choice = rest % choices;
      rest = Math.floor(rest / choices);
      return choice;
    };
    const side = take(this.multipliers.sides);
    const repetition = take(this.multipliers.repetitions) + 1;
    const style = styles[take(styles.length)]!;
    const channel = entry.channels[rest]!;
    return { index, scenarioIndex, scenarioId: entry.id, scenarioName: entry.name, style, channel, repetition, side };
  }

  private scenarioIndexOf(index: number): number {
    let [low, high] = [0, this.starts.length - 1];
    while (low < high) {
      const middle = Math.ceil((low + high) / 2);
      if (this.starts[middle]! <= index) low = middle;
      else high = middle - 1;
    }
    return low;
  }
}
