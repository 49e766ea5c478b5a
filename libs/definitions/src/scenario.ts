import { broken, hinted, key, repeated, type Problem } from '@greenroom/errors';
import type { JsonObject } from '@greenroom/json';
import { Flag, Id, Mapping, Name, Nested, NestedLists, OneOf, Text, Whole } from '@greenroom/validation';
import { Criterion, type PlannedCriterion } from './criterion.ts';
import type { Guidance } from './guidance.ts';
import { EarlierMessage } from './opening-history.ts';
import { responsesIn, ToolRule } from './tool-response.ts';
import type { SavedWorld } from './world.ts';

export const CHANNELS = ['chat', 'email', 'voice'] as const;
export type Channel = (typeof CHANNELS)[number];

export class Scenario {
  @Id({ optional: true, about: 'Default: made from the name.' })
  id?: string;

  @Name()
  name!: string;

  @Name({ optional: true, about: 'A label, for choosing scenarios to run.' })
  group?: string;

  @Text({ optional: true, about: 'Who the customer is.' })
  persona?: string;

  @Text({ optional: true, filled: true, about: 'What the customer wants, and when they are satisfied.' })
  objective?: string;

  @Mapping({ optional: true, about: 'What the customer knows, and reveals when asked.' })
  facts?: JsonObject;

  @Name({ optional: true, about: 'The language that the customer writes in. Default: that of the objective.' })
  language?: string;

  @Mapping({ optional: true, about: 'Sent to the agent on every turn, such as an account id or locale.' })
  context?: JsonObject;

  @Whole({
    optional: true,
    min: 1,
    max: 1000,
    about: "A turn is a customer message and the agent's answer. Default: 10 past the script.",
  })
  maxTurns?: number;

  @OneOf(CHANNELS, { optional: true, list: true, about: 'One conversation each. Default: chat.' })
  channels?: Channel[];

  @Text({ optional: true, list: true, about: "The customer's first messages; with no objective, all of them." })
  script?: string[];

  @NestedLists(ToolRule, { optional: true, about: "Each tool's rules, by the tool's name." })
  toolResponses?: Record<string, ToolRule[]>;

  @Nested(() => Criterion, { optional: true, list: true })
  criteria?: Criterion[];

  @Nested(() => EarlierMessage, {
    optional: true,
    list: true,
    about: 'Messages that the conversation starts from. They are never evidence for or against the agent.',
  })
  history?: EarlierMessage[];

  @Flag({ optional: true, about: 'False keeps `{{today}}` and `{{facts.x}}` as plain text.' })
  placeholders?: boolean;

  @Mapping({ optional: true, about: "A JSON Merge Patch on the world's starting state. A sandbox is sent it." })
  state?: JsonObject;

  static check({ objective, script = [], channels, criteria, history }: Scenario): Problem[] {
    return broken(
      [
        !objective && !script.length,
        'incomplete',
        undefined,
        hinted`The customer has nothing to say. Add what they want${key('objective')} or a \`script\`.`,
      ],
      [
        history?.at(-1)?.customer,
        'incomplete',
        'history',
        "End the history with the agent's message. The customer speaks next, so move their last one to the `script`.",
      ],
      [channels?.length === 0, 'incomplete', 'channels', 'Name a channel, such as `chat`.'],
      [channels && new Set(channels).size < channels.length, 'duplicate', 'channels', 'Name each channel once.'],
    ).concat(repeated('criteria', criteria, 'id'));
  }
}

/** A scenario as a plan holds it: defaults filled in, and its shared criteria ahead of its own. */
export type PlannedScenario = Omit<Scenario, 'criteria'> & {
  id: string;
  maxTurns: number;
  channels: Channel[];
  criteria: PlannedCriterion[];
  /** The suite's. */
  guidance?: Guidance;
  /** The suite's. */
  world?: SavedWorld;
};

export const isFullyScripted = (scenario: Scenario): boolean => !scenario.objective;

/** Whether a scenario keeps a state even in a suite that has no world. */
export const hasOwnState = ({ state, toolResponses = {} }: Pick<Scenario, 'state' | 'toolResponses'>): boolean =>
  Boolean(state) ||
  Object.values(toolResponses).some(
    (rules) => responsesIn(rules).some(({ set }) => set) || rules.some(({ whenState }) => whenState),
  );
