import { Decimal, Flag, Nested, OneOf, Text } from '@greenroom/validation';
import { PageOf } from '../page.ts';
import { ConversationKey, Seal, TRIGGERS, type Trigger } from '../records/run.ts';
import { AttemptResult, OUTCOMES, type Outcome } from '../records/verdict.ts';

export class AttemptSummary {
  @Text()
  id!: string;

  @OneOf(TRIGGERS)
  trigger!: Trigger;

  @Nested(() => AttemptResult, { optional: true, about: 'Its latest evaluation. Absent while it is under way.' })
  result?: AttemptResult;

  @Nested(() => Seal, { optional: true })
  seal?: Seal;
}

/** What a conversation has come to, without its attempts. */
export class ConversationStanding extends ConversationKey {
  @OneOf(OUTCOMES, {
    optional: true,
    about: "Its latest attempt's, unless `decidedBy` names another. Absent until decided.",
  })
  outcome?: Outcome;

  @Text({
    optional: true,
    about: 'An earlier attempt that decides: a retry gave no verdict, or an automatic one would hide a violation.',
  })
  decidedBy?: string;

  @OneOf(OUTCOMES, { optional: true, about: 'Its outcome before any retry on request, rescore, review or late call.' })
  firstOutcome?: Outcome;

  @Decimal({ optional: true })
  score?: number;

  @Flag({ about: 'An attempt or a rescore is under way.' })
  running!: boolean;

  @Flag({ about: 'It passed, but not at its first attempt.' })
  recovered!: boolean;
}

export class Conversation extends ConversationStanding {
  @Nested(() => AttemptSummary, { list: true, about: 'Oldest first. Empty when the run stopped before its turn.' })
  attempts!: AttemptSummary[];
}

export class ConversationPage extends PageOf(Conversation) {}
