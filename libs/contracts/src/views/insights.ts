import { Decimal, Nested, OneOf, Text, Whole } from '@greenroom/validation';
import { Counts } from '../records/run.ts';
import { CAUSES, REMEDIES, type Analysis } from '../records/verdict.ts';

export class ConversationLink {
  @Whole()
  index!: number;

  @Text()
  scenarioName!: string;
}

/** A required criterion that did not pass somewhere in a run. */
export class Concern {
  @Text()
  label!: string;

  @Whole()
  failed!: number;

  @Whole()
  unresolved!: number;

  @Whole({ optional: true, about: 'Conversations that needed it to arise, and in which it never did.' })
  notApplicable?: number;

  @Nested(() => ConversationLink, { list: true, about: 'The first few.' })
  conversations!: ConversationLink[];
}

export class Recommendation extends ConversationLink {
  @Text()
  text!: string;
}

/** Failed conversations with the same likely cause and remedy. */
export class RecommendationGroup {
  @OneOf(CAUSES)
  cause!: Analysis['cause'];

  @OneOf(REMEDIES)
  remedy!: Analysis['remedy'];

  @Whole()
  count!: number;

  @Nested(() => Recommendation, { list: true, about: 'The first few.' })
  recommendations!: Recommendation[];
}

export class Reliability {
  @Whole()
  k!: number;

  @Decimal({ about: 'pass^k: the chance that k repetitions of a conversation all pass.' })
  chance!: number;
}

export class FlakyScenario extends ConversationLink {
  @Text()
  scenarioId!: string;
}

export class RunInsights {
  @Nested(() => Concern, { list: true, about: 'Most often failed first; at most 100.' })
  needsAttention!: Concern[];

  @Nested(() => RecommendationGroup, { list: true })
  recommendations!: RecommendationGroup[];

  @Nested(() => Reliability, { list: true, about: 'Empty without repetitions.' })
  reliability!: Reliability[];

  @Whole({ about: 'Scenarios in which repetitions of one conversation both passed and failed.' })
  flakyCount!: number;

  @Nested(() => FlakyScenario, { list: true, about: 'At most 100.' })
  flaky!: FlakyScenario[];
}

/** How a scenario did in one run. */
export class ScenarioResult {
  @Text()
  runId!: string;

  @Whole()
  runNumber!: number;

  @Text()
  startedAt!: string;

  @Nested(() => Counts)
  counts!: Counts;

  @Decimal({ about: 'Passed conversations as a share of those played, the unresolved included.' })
  accuracy!: number;

  @Whole({ about: 'The conversation to look at first: its worst.' })
  index!: number;
}

export class Trend {
  @Text()
  scenarioId!: string;

  @Nested(() => ScenarioResult, { list: true, about: 'Its last 10 finished runs, newest first.' })
  results!: ScenarioResult[];
}

export class Trends {
  @Nested(() => Trend, { list: true })
  items!: Trend[];
}
