import type { JsonObject } from '@greenroom/json';
import { Flag, Mapping, Nested, Text, Whole } from '@greenroom/validation';
import { Conversation } from './conversation.ts';
import { AttemptReport } from './report.ts';
import { Run } from './run.ts';

const DIFFERENCES = 'Where the record does not follow from its own evidence. Show any of these prominently.';

export class Moment {
  @Whole({ about: 'Its place among the events, from 1.' })
  at!: number;

  @Text({ about: "The event's name in the log." })
  type!: string;

  @Text()
  time!: string;

  @Text()
  actor!: string;
}

export class RunReplay {
  @Nested(() => Moment)
  moment!: Moment;

  @Whole({ about: 'How many events the run has now.' })
  events!: number;

  @Nested(() => Run, { about: 'As it stood at that moment.' })
  run!: Run;

  @Nested(() => Conversation, { list: true, about: 'The first ten that had failed, and the first ten unresolved.' })
  notPassed!: Conversation[];

  @Whole({ about: 'How many evaluations were worked out again.' })
  recomputed!: number;

  @Whole({
    about: 'How many were made by older scoring rules. Their outcomes were derived from their recorded verdicts.',
  })
  notRecomputed!: number;

  @Whole({ about: 'How many were of scenarios that have been erased. Their outcomes were derived in the same way.' })
  ofErased!: number;

  @Text({ list: true, about: DIFFERENCES })
  differences!: string[];
}

export class AttemptReplay {
  @Whole()
  at!: number;

  @Nested(() => Moment, { list: true, about: "All of the attempt's events, and then those of its evaluations." })
  moments!: Moment[];

  @Nested(() => AttemptReport, { about: 'As it stood at that moment, with its verdicts worked out again.' })
  attempt!: AttemptReport;

  @Flag({ about: 'It had not been evaluated yet, so the verdicts are those of the checks on the steps so far.' })
  provisional!: boolean;

  @Flag({ about: 'Older scoring rules made its evaluation, so the verdicts are the recorded ones, not recomputed.' })
  olderRules!: boolean;

  @Mapping({
    optional: true,
    about: "The world's whole state at that moment. Present if `state` was asked for, and there is one.",
  })
  state?: JsonObject;

  @Text({ list: true, about: DIFFERENCES })
  differences!: string[];
}

export class Parting {
  @Whole()
  turn!: number;

  @Whole({ about: 'How many steps the two transcripts share before it.' })
  sharedSteps!: number;
}

/** Two attempts side by side. */
export class Divergence {
  @Nested(() => AttemptReport)
  attempt!: AttemptReport;

  @Nested(() => AttemptReport)
  other!: AttemptReport;

  @Nested(() => Parting, { optional: true, about: 'Where they first differ. Absent when they never do.' })
  parting?: Parting;

  @Text({ list: true, about: 'The ids of the criteria that both have, and that came out differently.' })
  changedCriteria!: string[];
}
