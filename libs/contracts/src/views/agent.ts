import { Agent, Tool } from '@greenroom/definitions';
import { Flag, Nested, Text, Whole } from '@greenroom/validation';
import { PageOf } from '../page.ts';

export class PublishedVersion {
  @Whole()
  number!: number;

  @Text({ optional: true })
  note?: string;

  @Text()
  publishedAt!: string;

  @Text()
  publishedBy!: string;
}

export class AgentSummary {
  @Text()
  id!: string;

  @Text()
  name!: string;

  @Text()
  type!: string;

  @Whole({ optional: true })
  latestVersion?: number;

  @Flag({ about: 'The draft differs from the latest version, or there is none.' })
  hasUnpublishedChanges!: boolean;
}

export class AgentPage extends PageOf(AgentSummary) {}

export class SpecialistTools {
  @Text()
  name!: string;

  @Text({ list: true, about: 'The tools that a check on this specialist may name.' })
  tools!: string[];
}

export class AgentView extends AgentSummary {
  @Whole({ about: 'Send it back with an edit.' })
  revision!: number;

  @Nested(() => Agent, { about: 'Its keys are references to secrets.' })
  draft!: Agent;

  @Nested(() => PublishedVersion, { list: true, about: 'Newest first.' })
  versions!: PublishedVersion[];

  @Nested(() => Tool, { list: true, about: 'Every tool that a check or a saved response may name.' })
  tools!: Tool[];

  @Nested(() => SpecialistTools, { list: true })
  specialists!: SpecialistTools[];
}
