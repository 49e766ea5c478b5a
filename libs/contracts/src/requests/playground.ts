import { CHANNELS, Scenario, ToolRule, type Channel } from '@greenroom/definitions';
import type { JsonObject } from '@greenroom/json';
import { Flag, Mapping, Nested, NestedLists, OneOf, Text, Whole } from '@greenroom/validation';
import { Fault } from '../records/fault.ts';
import { Gap } from '../records/gap.ts';
import { END_REASONS, Step, Visibility, type EndReason } from '../records/transcript.ts';
import { Usage } from '../records/usage.ts';
import { request } from './request.ts';

export class ChatOptions {
  @Whole({ optional: true, min: 1, about: 'A published version of the agent. Default: its draft, as it is now.' })
  version?: number;

  @OneOf(CHANNELS, { optional: true, about: 'Default: chat.' })
  channel?: Channel;

  @Mapping({ optional: true, about: 'Sent to the agent on every turn.' })
  context?: JsonObject;

  @NestedLists(ToolRule, { optional: true, about: 'As in a scenario. Other tools get a generic response.' })
  toolResponses?: Record<string, ToolRule[]>;

  @Text({
    optional: true,
    about: "One of the agent's suites. The chat gets a copy of its world, unless that is a sandbox.",
  })
  suiteId?: string;

  @Mapping({ optional: true, about: 'As in a scenario.' })
  state?: JsonObject;
}

export class ChatMessage {
  @Text({ filled: true })
  text!: string;
}

export class Chat {
  @Text()
  id!: string;

  @Nested(() => Usage, { about: 'What this request spent.' })
  usage!: Usage;

  @Nested(() => Step, { list: true })
  transcript!: Step[];

  @Nested(() => Gap, {
    list: true,
    about: 'What was cut, lost or not understood. In a test, each keeps checks from passing.',
  })
  gaps!: Gap[];

  @OneOf(END_REASONS, { optional: true, about: 'Present once the chat takes no more messages.' })
  endReason?: EndReason;

  @Nested(() => Fault, { optional: true })
  fault?: Fault;

  @Nested(() => Scenario, {
    optional: true,
    about: 'The chat so far as a scripted scenario, to be given criteria and saved.',
  })
  scenario?: Scenario;
}

export class ConnectionCheck {
  @Flag({ about: 'The agent answered one message, and all of its answer was understood.' })
  ok!: boolean;

  @Text({ optional: true, about: 'What is wrong, and the likely fix.' })
  problem?: string;

  @Text({ list: true, about: 'What works, but may surprise in a test.' })
  warnings!: string[];

  @Nested(() => Gap, {
    list: true,
    about: 'What was cut, lost or not understood. In a test, each keeps checks from passing.',
  })
  gaps!: Gap[];

  @Nested(() => Visibility)
  visibility!: Visibility;

  @Flag({ optional: true, about: 'The agent showed that it reaches the tool endpoint. Absent when it need not.' })
  reachesEndpoint?: boolean;

  @Flag({ optional: true, about: "The turn's trace arrived whole. Absent unless the agent has `traces`." })
  tracesArrive?: boolean;

  @Nested(() => Usage, { about: 'What this request spent.' })
  usage!: Usage;

  @Nested(() => Step, { list: true })
  transcript!: Step[];
}

type OfAgent = { agentId: string };
export type OfChat = OfAgent & { chatId: string };

export const Playground = {
  check: request<OfAgent & ChatOptions, ConnectionCheck>('simulator.checkConnection'),
  open: request<OfAgent & ChatOptions, Chat>('simulator.openChat'),
  say: request<OfChat & ChatMessage, Chat>('simulator.sayInChat'),
  get: request<OfChat, Chat>('simulator.chat'),
};
