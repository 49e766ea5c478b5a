import { Flag, Text, Whole } from '@greenroom/validation';

/** Where a fork's one conversation comes from. */
export class Fork {
  @Text({ about: 'The original.' })
  attemptId!: string;

  @Whole({ about: 'The first turn that the agent answers anew.' })
  turn!: number;

  @Text({ optional: true, about: "What the customer says in that turn, in place of the original's message." })
  message?: string;

  @Flag({ about: "The customer's later messages are the recorded ones too." })
  recorded!: boolean;

  @Flag({ about: 'The earlier turns are copied. If not, their customer messages are sent to the agent again.' })
  copiesEarlierTurns!: boolean;
}
