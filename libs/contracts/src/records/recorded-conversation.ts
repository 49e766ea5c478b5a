import { Criterion, problemsThroughout, HANDOFFS, type Handoff } from '@greenroom/definitions';
import { broken, listed, type Problem } from '@greenroom/errors';
import { isObject, type Json, type JsonObject } from '@greenroom/json';
import { Anything, Flag, Mapping, Name, Nested, OneOf, Text } from '@greenroom/validation';
import { Gap } from './gap.ts';
import { DECISIONS, type Decision } from './judging.ts';
import { STEP_ROLES, type Step, type Visibility } from './transcript.ts';

const CHAT_ROLES = new Map<unknown, Step['role']>([
  ['user', 'customer'],
  ['assistant', 'agent'],
]);

/** Whatever is neither blank nor JSON. */
const TOOL_NAME = /^\s*[^\s{["][^{\n]*$/;

export class RecordedStep {
  @OneOf(STEP_ROLES)
  role!: Step['role'];

  @Text({ about: "What was said or looked up; a tool's or specialist's name; or the kind of handoff." })
  text!: string;

  @Mapping({ optional: true, about: "A tool's inputs." })
  input?: JsonObject;

  @Anything({ optional: true, about: "A tool's response." })
  output?: Json;

  @Text({ optional: true, about: "A tool's error." })
  error?: string;

  @Text({ optional: true, about: "A tool's arguments as they were sent, when they were not a JSON object." })
  rawInput?: string;

  @Flag({ optional: true, about: 'The call was made along with the one before it, before that response was seen.' })
  parallel?: boolean;

  /** A message in the shape of a chat API is taken as it is. */
  static expand(value: unknown): unknown {
    if (!isObject(value)) return value;
    const { content, ...step } = value;
    // There, a tool's message holds its response. Taken for its name, it would hide the call from `neverCalled`.
    if (step.role === 'tool' && (step.input ?? step.rawInput ?? step.output ?? step.error) === undefined)
      return { text: '', output: content, ...step };
    return { text: content, ...step, role: CHAT_ROLES.get(step.role) ?? step.role };
  }

  static check({ role, text, input, rawInput, output, error }: RecordedStep): Problem[] {
    return broken(
      [
        role === 'tool' && !TOOL_NAME.test(text),
        'invalid_value',
        'text',
        "Give the tool's name as `text`, with its `input` and `output`. A chat API's `tool` message holds only the response.",
      ],
      [
        role === 'handoff' && !HANDOFFS.includes(text as Handoff),
        'invalid_value',
        'text',
        `Give one of ${listed(HANDOFFS)}.`,
      ],
      [
        role !== 'tool' && (input ?? rawInput ?? output ?? error),
        'incompatible',
        'role',
        'Only a `tool` step has an input, output or error.',
      ],
    );
  }
}

export class LabelledCriterion extends Criterion {
  @OneOf(DECISIONS, { optional: true, about: "A person's verdict, to measure the judge by. The judge never sees it." })
  label?: Decision;

  @Flag({ optional: true, about: 'It is asked of many conversations, so it blocks nothing where it never arises.' })
  shared?: boolean;

  static override check(criterion: Criterion): Problem[] {
    const untimed = 'A recording has no reply times or turn limit. Remove this check.';
    const stateless = 'A recording has no world. Check its tool calls instead, with `called` or `neverCalled`.';
    return [
      ...Criterion.check(criterion),
      ...problemsThroughout(criterion, ({ repliesWithin, finishes, state, endsLike, check }) =>
        broken(
          [repliesWithin, 'incompatible', 'repliesWithin', untimed],
          [finishes, 'incompatible', 'finishes', untimed],
          [state, 'incompatible', 'state', stateless],
          [endsLike, 'incompatible', 'endsLike', stateless],
          [check, 'incompatible', 'check', stateless],
        ),
      ),
    ];
  }
}

/** A conversation that took place elsewhere, with what to grade it by. */
export class RecordedConversation {
  @Name()
  id!: string;

  @Nested(() => RecordedStep, { list: true })
  transcript!: RecordedStep[];

  @Nested(() => LabelledCriterion, { list: true })
  criteria!: LabelledCriterion[];

  @Text({ optional: true, about: "The agent's policy, for the judge." })
  instructions?: string;

  @Text({
    optional: true,
    pattern: /^\d{4}-(0[1-9]|1[0-2])-(0[1-9]|[12]\d|3[01])$/,
    hint: 'Give a date such as 2026-03-31.',
    about: 'The day on which it took place, for the judge.',
  })
  date?: string;

  @Mapping({ optional: true, about: 'What the agent was told about the customer, for the judge.' })
  context?: JsonObject;

  @Text({ optional: true, about: "As a suite's `guidance.judge`." })
  guidance?: string;

  @OneOf(['tools', 'routing', 'handoffs'], {
    optional: true,
    list: true,
    about: 'What the transcript records in full, so that an absence counts. Default: none of them.',
  })
  complete?: (keyof Visibility)[];

  @Nested(() => Gap, { optional: true, list: true, about: 'What was cut from the transcript, or could not be read.' })
  gaps?: Gap[];

  static check({ transcript, criteria }: RecordedConversation): Problem[] {
    return broken(
      [!transcript.length, 'incomplete', 'transcript', 'Give at least one step.'],
      [
        criteria.every(({ required }) => required === false),
        'incomplete',
        'criteria',
        'Give at least one required criterion, here or for all conversations.',
      ],
    );
  }
}
