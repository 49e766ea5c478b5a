import { Duration } from './duration.ts';
import { Anything, Flag, Mapping, Nested, Text, Whole, type JsonObject } from './fields.ts';
import { HANDOFFS, type Handoff } from './tool.ts';

export class CallCount {
  @Whole({ optional: true, min: 0 })
  min?: number;

  @Whole({ optional: true, min: 0 })
  max?: number;
}

/** Wording for the judge, checks for code, or both. Everything that it states must hold. */
export class Criterion {
  @Text({ optional: true, about: 'Default: made from the wording or the checks.' })
  id?: string;

  @Text({ optional: true, about: 'What the judge scores from 0 to 10.' })
  text?: string;

  @Flag({ optional: true, about: 'False makes it feedback only: it changes neither outcome nor score.' })
  required?: boolean;

  @Whole({ optional: true, min: 1, max: 10, about: "The judge's lowest passing score. Default: 7." })
  passScore?: number;

  @Text({ optional: true, about: 'This tool is called; with `with` or `returns`, at least one call matches.' })
  called?: string;

  @Text({ optional: true, about: 'This tool is optional, but every call to it matches `with` and `returns`.' })
  mayCall?: string;

  @Text({ optional: true, about: 'This tool is never called; with `with`, never with those inputs.' })
  neverCalled?: string;

  @Mapping({ optional: true, about: 'Inputs of the call, compared deeply and exactly. Others are ignored.' })
  with?: JsonObject;

  @Mapping({ optional: true, about: "Fields of the call's response, compared like `with`." })
  returns?: JsonObject;

  @Nested(() => CallCount, { optional: true, about: 'How many calls match.' })
  times?: CallCount;

  @Text({ optional: true, list: true, about: 'These tools are called in this order, with any others between.' })
  order?: string[];

  @Text({ optional: true, about: 'The conversation is routed to this specialist.' })
  specialist?: string;

  @Anything({ optional: true, about: 'A handoff happens, none does, or one of the named kind does.' }, [
    { type: 'boolean' },
    { type: 'string', enum: HANDOFFS },
  ])
  handoff?: boolean | Handoff;

  @Text({ optional: true, about: 'An agent message holds this text, ignoring case.' })
  says?: string;

  @Text({ optional: true, about: 'No agent message holds this text, ignoring case.' })
  neverSays?: string;

  @Text({ optional: true, about: 'An agent message matches this regular expression (RE2 syntax).' })
  matches?: string;

  @Duration({ optional: true, about: 'The agent answers every turn within this time.' })
  repliesWithin?: string;

  @Flag({ optional: true, about: 'The conversation ends before it runs out of turns.' })
  finishes?: boolean;
}

export class SharedCriterion extends Criterion {
  @Anything({ optional: true, about: '`all` (the default) or a list of scenario ids.' }, [
    { type: 'string', enum: ['all'] },
    { type: 'array', items: { type: 'string' } },
  ])
  appliesTo?: 'all' | string[];
}

/** A criterion as a plan holds it. */
export type PlannedCriterion = Criterion & { id: string };
