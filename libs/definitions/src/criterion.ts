import { broken, hinted, key, listed, within, type Problem } from '@greenroom/errors';
import { nestsWithin, type JsonObject } from '@greenroom/json';
import { Anything, fieldsOf, Duration, Flag, Id, Mapping, Nested, Satisfies, Text, Whole } from '@greenroom/validation';
import { HANDOFFS, type Handoff } from './tool.ts';
import { ReferenceCall } from './world.ts';

export class CallCount {
  @Whole({ optional: true, min: 0 })
  min?: number;

  @Whole({ optional: true, min: 0 })
  max?: number;

  static expand = (value: unknown) => (typeof value === 'number' ? { min: value, max: value } : value);

  static check({ min, max }: CallCount): Problem[] {
    return broken(
      [
        !min && max === undefined,
        'incomplete',
        undefined,
        hinted`Any number of calls would do. Give the most calls${key('max')}, or the fewest${key('min')} above 0.`,
      ],
      [
        (min ?? 0) > (max ?? Infinity),
        'incompatible',
        'min',
        hinted`The fewest calls${key('min')} cannot be above the most${key('max')}.`,
      ],
    );
  }
}

const MOST_DEPTH = 32;

const isShallow = () => Satisfies((value) => nestsWithin(value, MOST_DEPTH), 'This is nested too deeply.');

/** Wording for the judge, checks for code, or both. Everything that it states must hold. */
export class Criterion {
  @Id({ optional: true, about: 'Default: made from the wording or the checks.' })
  id?: string;

  @Text({ optional: true, filled: true, about: 'What the judge scores from 0 to 10.' })
  text?: string;

  @Flag({ optional: true, about: 'False makes it feedback only: it changes neither outcome nor score.' })
  required?: boolean;

  @Whole({ optional: true, min: 1, max: 10, about: "The judge's lowest passing score. Default: 7." })
  passScore?: number;

  @Text({
    optional: true,
    filled: true,
    about: 'This tool is called; with `with` or `returns`, at least one call matches.',
  })
  called?: string;

  @Text({
    optional: true,
    filled: true,
    about: 'This tool is optional, but every call to it matches `with` and `returns`.',
  })
  mayCall?: string;

  @Text({ optional: true, filled: true, about: 'This tool is never called; with `with`, never with those inputs.' })
  neverCalled?: string;

  @Mapping({
    optional: true,
    about:
      'Inputs of the call, as values or matchers such as `{ $gt: 100 }`. Others are ignored. Values are compared deeply and exactly, but broadly for `neverCalled`.',
  })
  with?: JsonObject;

  @Mapping({ optional: true, about: "Fields of the call's response, compared like `with`." })
  returns?: JsonObject;

  @Nested(() => CallCount, { optional: true, about: 'How many calls match.' })
  times?: CallCount;

  @Text({
    optional: true,
    filled: true,
    list: true,
    about: 'These tools are called in this order, with any others between.',
  })
  order?: string[];

  @Text({ optional: true, filled: true, about: 'The conversation is routed to this specialist.' })
  specialist?: string;

  @Satisfies(
    (value: Handoff) => typeof value === 'boolean' || HANDOFFS.includes(value),
    `Give \`true\`, \`false\` or one of ${listed(HANDOFFS)}.`,
  )
  @Anything({ optional: true, about: 'A handoff happens, none does, or one of the named kind does.' }, [
    { type: 'boolean' },
    { type: 'string', enum: HANDOFFS },
  ])
  handoff?: boolean | Handoff;

  @Text({
    optional: true,
    filled: true,
    about: 'The agent says this where a reader sees it, ignoring case and markup.',
  })
  says?: string;

  @Text({ optional: true, filled: true, about: 'The agent never says this, in any case or markup.' })
  neverSays?: string;

  @Text({ optional: true, filled: true, about: 'An agent message matches this regular expression (RE2 syntax).' })
  matches?: string;

  @Duration({ optional: true, about: 'The agent answers every turn within this time.' })
  repliesWithin?: string;

  @Flag({ optional: true, about: 'The conversation ends before it runs out of turns.' })
  finishes?: boolean;

  @Text({ optional: true, filled: true, about: 'No agent message matches this regular expression (RE2 syntax).' })
  neverMatches?: string;

  @Text({ optional: true, filled: true, about: 'The conversation is never routed to this specialist.' })
  neverRoutedTo?: string;

  @Text({ optional: true, filled: true, list: true, about: 'No tool is called but these. An empty list allows none.' })
  onlyCalls?: string[];

  @isShallow()
  @Nested(() => Criterion, { optional: true, list: true, about: 'At least one of these holds. Each has only checks.' })
  anyOf?: Criterion[];

  @isShallow()
  @Nested(() => Criterion, { optional: true, about: 'The prohibitions end once the checks in this first hold.' })
  until?: Criterion;

  @Satisfies(
    (value) => value === 'first' || value === 'last' || (Number.isInteger(value) && (value as number) > 0),
    "Give `first`, `last`, or a number. The customer's first message starts turn 1.",
  )
  @Anything({ optional: true, about: "The checks read only this turn. The customer's first message starts turn 1." }, [
    { type: 'integer', minimum: 1 },
    { type: 'string', enum: ['first', 'last'] },
  ])
  turn?: number | 'first' | 'last';

  @Mapping({ optional: true, about: "The world's final state has these fields, at any depth, as values or matchers." })
  state?: JsonObject;

  @Nested(() => ReferenceCall, {
    optional: true,
    list: true,
    about: "The world's final state is what these calls give from the same start. With none, it is unchanged.",
  })
  endsLike?: ReferenceCall[];

  @Text({ optional: true, filled: true, about: "This function among the `checks` of the world's code passes." })
  check?: string;

  // Dropping an empty `with:` or `neverSays:` would leave a weaker check than the one that was meant.
  static refusesEmpty = true;

  static expand = (value: unknown) => (typeof value === 'string' ? { text: value } : value);

  static check(criterion: Criterion): Problem[] {
    const { text, called, mayCall, neverCalled, returns, times } = criterion;
    const detail = (criterion.with && 'with') ?? (returns && 'returns') ?? (times && 'times');
    const tools = Number(Boolean(called)) + Number(Boolean(mayCall)) + Number(Boolean(neverCalled));
    const problems = broken(
      [
        !text && !detail && !hasChecks(criterion),
        'incomplete',
        undefined,
        hinted`This criterion states nothing. Give it wording for the judge${key('text')}, or a check, such as a tool that is called${key('called')}.`,
      ],
      [
        detail && !tools,
        'incomplete',
        detail,
        'Name the tool that this is about, with `called`, `mayCall` or `neverCalled`.',
      ],
      [
        detail && tools > 1,
        'incompatible',
        detail,
        'This could be about either tool. Give each tool a criterion of its own.',
      ],
      [
        neverCalled && times && tools === 1,
        'incompatible',
        'times',
        hinted`To limit the calls, check that the agent calls${key('called')} or may call${key('mayCall')} the tool.`,
      ],
      [
        criterion.order && criterion.order.length < 2,
        'incomplete',
        'order',
        hinted`List at least two tools. For one, check that the agent calls it${key('called')}.`,
      ],
      [
        criterion.state && !Object.keys(criterion.state).length,
        'incomplete',
        'state',
        hinted`Name a field that the state must have, or check that it is unchanged${key('endsLike: []')}.`,
      ],
      [criterion.finishes === false, 'invalid_value', 'finishes', 'Give `true`, or leave this out.'],
      [
        criterion.passScore && !text,
        'incompatible',
        'passScore',
        hinted`Only wording for the judge${key('text')} is scored. Add it, or remove the passing score${key('passScore')}.`,
      ],
    );
    return problems.length
      ? problems
      : [...anyOfProblems(criterion), ...untilProblems(criterion), ...turnProblems(criterion)];
  }
}

export class SharedCriterion extends Criterion {
  @Satisfies(
    (value) => value === 'all' || (Array.isArray(value) && value.every((id) => typeof id === 'string')),
    'Give `all`, or a list of scenario ids.',
  )
  @Anything({ optional: true, about: '`all` (the default) or a list of scenario ids.' }, [
    { type: 'string', enum: ['all'] },
    { type: 'array', items: { type: 'string' } },
  ])
  appliesTo?: 'all' | string[];

  @Flag({ optional: true, about: 'False keeps `{{today}}` and `{{facts.x}}` as plain text.' })
  placeholders?: boolean;
}

/** A criterion as a plan holds it. */
export type PlannedCriterion = Criterion & {
  id: string;
  /** Marks a judged criterion of the suite's. Unlike a scenario's own, it need not arise in every conversation. */
  shared?: boolean;
  /** On a criterion of the suite's: whether its placeholders are filled. Default: as its scenario's. */
  placeholders?: boolean;
};

const NOT_CHECKS = ['id', 'text', 'required', 'passScore', 'with', 'returns', 'times', 'until', 'turn'] as const;

/** Every other field of a criterion is a check, so the compiler asks for its rule and its control in the editor. */
export type CheckName = Exclude<keyof Criterion, (typeof NOT_CHECKS)[number]>;

const CHECK_NAMES = [...new Set(fieldsOf(Criterion).keys()).difference(new Set(NOT_CHECKS))] as CheckName[];

export const checksIn = (criterion: Criterion) => CHECK_NAMES.filter((check) => criterion[check] !== undefined);

export const hasChecks = (criterion: Criterion): boolean => checksIn(criterion).length > 0;

/** False for a bare `mayCall`, which every conversation passes. */
export function canFail(criterion: Criterion): boolean {
  const stated = criterion.text ?? criterion.with ?? criterion.returns ?? criterion.times;
  return Boolean(stated) || checksIn(criterion).some((check) => check !== 'mayCall');
}

/** A criterion, and those in its `anyOf` and `until` at any depth, each with its path. */
export function* criteriaIn(
  criterion: Criterion,
  path: Problem['path'] = [],
): Generator<{ criterion: Criterion; path: Problem['path'] }> {
  yield { criterion, path };
  for (const [index, one] of criterion.anyOf?.entries() ?? []) yield* criteriaIn(one, [...path, 'anyOf', index]);
  if (criterion.until) yield* criteriaIn(criterion.until, [...path, 'until']);
}

/** Whether the world's code has a part in what a criterion asks. */
export const namesCheck = (whole: Criterion): boolean => criteriaIn(whole).some(({ criterion }) => criterion.check);

/** The problems that `inOne` finds in a criterion and in each that it holds. */
export const problemsThroughout = (whole: Criterion, inOne: (criterion: Criterion) => Problem[]): Problem[] =>
  [...criteriaIn(whole)].flatMap(({ criterion, path }) => within(path, inOne(criterion)));

/** These only a step can break, and these only a step can meet. `handoff` is either, by its value. */
const PROHIBITIONS: CheckName[] = ['mayCall', 'neverCalled', 'onlyCalls', 'neverSays', 'neverMatches', 'neverRoutedTo'];
const REQUIREMENTS: CheckName[] = ['called', 'order', 'specialist', 'says', 'matches'];

const prohibitionsIn = (criterion: Criterion): CheckName[] =>
  checksIn(criterion).filter((check) => PROHIBITIONS.includes(check) || (check === 'handoff' && !criterion.handoff));

const requirementsIn = (criterion: Criterion): CheckName[] =>
  checksIn(criterion).filter((check) => REQUIREMENTS.includes(check) || (check === 'handoff' && criterion.handoff));

/** The checks that read steps, and so can be held to one turn. */
const stepChecksIn = (criterion: Criterion): CheckName[] => [
  ...prohibitionsIn(criterion),
  ...requirementsIn(criterion),
  ...checksIn(criterion).filter((check) => check === 'repliesWithin' || check === 'anyOf'),
];

const firstBeside = (criterion: Criterion, allowed: CheckName[]) =>
  checksIn(criterion).find((check) => !allowed.includes(check));

function partProblems(part: Criterion): Problem[] {
  const own = (['id', 'required'] as const).find((field) => part[field] !== undefined);
  return broken(
    [part.text, 'incompatible', 'text', "Only checks can go here. Put the whole rule in the criterion's own wording."],
    [own, 'incompatible', own, 'Move this out to the criterion itself.'],
  );
}

const anyOfProblems = ({ anyOf }: Criterion): Problem[] => [
  ...broken([anyOf?.length === 0, 'incomplete', 'anyOf', 'List the checks of which one must hold.']),
  ...(anyOf ?? []).flatMap((one, index) =>
    within(
      ['anyOf', index],
      [
        ...partProblems(one),
        ...broken([
          !canFail(one),
          'incomplete',
          'mayCall',
          'This always holds, so the others would not matter. Give it inputs or a count.',
        ]),
      ],
    ),
  ),
];

function conditionProblems(condition: Criterion): Problem[] {
  const other = firstBeside(condition, [...requirementsIn(condition), 'anyOf']);
  const narrowing = (['until', 'turn'] as const).find((field) => condition[field]);
  return broken(
    [
      other ?? narrowing,
      'incompatible',
      other ?? narrowing,
      `Name something that happens at one moment: ${listed([...REQUIREMENTS, 'handoff'])}.`,
    ],
    [
      condition.times?.max !== undefined,
      'incompatible',
      'times',
      hinted`A limit is met at no one moment. Give only the fewest calls${key('min')}.`,
    ],
  );
}

function untilProblems(criterion: Criterion): Problem[] {
  const { until, times } = criterion;
  if (!until) return [];
  const prohibitions = prohibitionsIn(criterion);
  const other = firstBeside(criterion, prohibitions);
  return [
    ...broken(
      [!hasChecks(criterion), 'incomplete', 'until', `Add what is forbidden until then: ${listed(PROHIBITIONS)}.`],
      [
        other,
        'incompatible',
        other,
        hinted`Only a prohibition can end${key('until')}. Give this check a criterion of its own.`,
      ],
      [
        !other && times?.min,
        'incompatible',
        'times',
        hinted`Only a prohibition can end${key('until')}. Give only the most calls${key('max')}.`,
      ],
    ),
    ...within(['until'], [...partProblems(until), ...problemsThroughout(until, conditionProblems)]),
  ];
}

function turnProblems(criterion: Criterion): Problem[] {
  if (!criterion.turn) return [];
  const alternatives = ({ anyOf = [] }: Criterion): Criterion[] => anyOf.flatMap((one) => [one, ...alternatives(one)]);
  const parts = [criterion, ...alternatives(criterion)];
  const other = parts.map((one) => firstBeside(one, stepChecksIn(one))).find(Boolean);
  return broken(
    [
      !hasChecks(criterion),
      'incomplete',
      'turn',
      'Only checks can be held to a turn. For the judge, name the turn in the wording.',
    ],
    [other, 'incompatible', 'turn', `\`${other}\` is about the whole conversation. Give it a criterion of its own.`],
    [
      parts.slice(1).some(({ turn }) => turn),
      'incompatible',
      'turn',
      'Name the turn here or in the alternatives, not both.',
    ],
  );
}
