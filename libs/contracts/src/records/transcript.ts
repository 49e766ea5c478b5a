import { HANDOFFS, type Handoff } from '@greenroom/definitions';
import type { Json, JsonObject } from '@greenroom/json';
import { Anything, Flag, Mapping, Nested, OneOf, Text, Whole } from '@greenroom/validation';
import { StateChange } from './state.ts';

export const END_REASONS = [
  'customer_done',
  'customer_gave_up',
  'script_ended',
  'agent_ended',
  'takeover',
  'max_turns',
  'repetition',
  'interrupted',
] as const;
export type EndReason = (typeof END_REASONS)[number];

export const RESPONSE_ORIGINS = [
  'saved',
  /** Rendered by a model from the scenario's description. */
  'described',
  /** Generic, because the scenario saves none for the tool. */
  'simulated',
  /** A route, handoff or knowledge search, which behaves as it really does. */
  'native',
  /** The agent ran the tool itself and reported it. */
  'observed',
  /** An error, because no saved response matched. */
  'unmatched',
  /** An error, because the tool is unknown or the arguments are not a JSON object. */
  'invalid',
  /** The agent asked for it, but the conversation or its reply ended before an answer. */
  'unanswered',
  /** Answered by the world's code. */
  'world',
  /** Answered by the team's own sandbox. */
  'sandbox',
] as const;

/** A tool call as an agent asks for it. The arguments should be a JSON object, but need not be. */
export interface ToolRequest {
  id: string;
  name: string;
  arguments: string;
  /** It was made along with the call before it, before the agent had seen that response. */
  parallel?: boolean;
}

export class ToolCall {
  @Text()
  id!: string;

  @Text()
  name!: string;

  @Mapping({ optional: true, about: 'Absent when the arguments were not a JSON object.' })
  input?: JsonObject;

  @Text({ optional: true, about: 'The arguments as sent, when they were not a JSON object.' })
  rawInput?: string;

  @Anything({ optional: true })
  output?: Json;

  @Text({ optional: true })
  error?: string;

  @OneOf(RESPONSE_ORIGINS)
  origin!: (typeof RESPONSE_ORIGINS)[number];

  @Text({ optional: true, about: 'The specialist that it would have routed to, had it been answered with no error.' })
  wouldRouteTo?: string;
}

/** Which of its steps the agent promises to show. What was really seen is in the attempt's gaps. */
export class Visibility {
  @Flag()
  tools!: boolean;

  @Flag()
  routing!: boolean;

  @Flag()
  handoffs!: boolean;
}

export class Button {
  @Text()
  label!: string;

  @Text({ optional: true, about: 'What the agent gets when it is pressed. Default: its label.' })
  payload?: string;

  @Text({ optional: true, about: 'The page that it opens.' })
  url?: string;

  @Text({ optional: true, about: 'Its other words.' })
  description?: string;
}

export class Card {
  @Text({ optional: true })
  title?: string;

  @Text({ optional: true, about: 'Its other words, a field to a line.' })
  text?: string;
}

export const STEP_ROLES = ['customer', 'agent', 'tool', 'route', 'handoff', 'knowledge', 'thought'] as const;

export class Step {
  @Whole({ about: "The version of its event in the attempt's stream." })
  step!: number;

  @Whole()
  turn!: number;

  @OneOf(STEP_ROLES, {
    about: "A `thought` is the agent's reasoning. The customer, the checks and the judge never get it.",
  })
  role!: (typeof STEP_ROLES)[number];

  @Text({ about: 'What was said or looked up; for a tool or route, its name.' })
  text!: string;

  @Whole({ optional: true })
  latencyMs?: number;

  @Nested(() => ToolCall, { optional: true })
  call?: ToolCall;

  @OneOf(HANDOFFS, { optional: true })
  handoff?: Handoff;

  @Text({ optional: true, about: 'The knowledge source.' })
  source?: string;

  @Flag({ optional: true, about: 'It came after the conversation had ended. It can fail a check, but not meet one.' })
  late?: boolean;

  @Flag({ optional: true, about: "It was read from the agent's traces, so its `step` is later than its place." })
  traced?: boolean;

  @Nested(() => Card, { optional: true, about: 'The message is shown as this card. `text` holds its words too.' })
  card?: Card;

  @Nested(() => Button, { optional: true, list: true, about: "`text` holds their words too, except an approval's." })
  buttons?: Button[];

  @Text({ optional: true, list: true, about: 'The calls that the customer is asked to approve.' })
  approvalOf?: string[];

  @Text({ optional: true, about: 'The customer pressed the button that `text` names, and the agent got this.' })
  payload?: string;

  @Nested(() => StateChange, {
    optional: true,
    list: true,
    about:
      "What it did to the world's state, in order. What an agent did in a sandbox by itself is on its turn's last step.",
  })
  changes?: StateChange[];
}
