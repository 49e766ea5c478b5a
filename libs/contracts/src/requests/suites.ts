import { Guidance, Models, World, type Suite } from '@greenroom/definitions';
import { broken, type Problem } from '@greenroom/errors';
import { Flag, Name, Nested, Text, Whole } from '@greenroom/validation';
import { PageQuery, type Page } from '../page.ts';
import type { SuiteChange, SuiteView } from '../views/suite.ts';
import { request } from './request.ts';

export type InSuite<T = unknown> = T & { suiteId: string };

export class Edit {
  @Whole({ min: 1, about: 'The revision that you read. The edit is refused if the thing has changed since.' })
  revision!: number;
}

export class NewSuite {
  @Name()
  name!: string;

  @Text({ optional: true, about: 'Required, unless it is a copy.' })
  agentId?: string;

  @Text({
    optional: true,
    about: "A suite's id. The new suite gets its agent, models, guidance, world, scenarios and criteria.",
  })
  copyOf?: string;

  @Nested(() => Models, { optional: true })
  models?: Models;

  @Nested(() => Guidance, { optional: true })
  guidance?: Guidance;

  static check({ agentId, copyOf }: NewSuite): Problem[] {
    return broken([
      !agentId && !copyOf,
      'incomplete',
      'agentId',
      'Name the agent that the suite tests, or a suite to copy.',
    ]);
  }
}

/** What is left out stays as it is. */
export class SuiteEdit extends Edit {
  @Name({ optional: true })
  name?: string;

  @Nested(() => Models, { optional: true })
  models?: Models;

  @Nested(() => Guidance, { optional: true, about: 'It replaces all of the guidance. `{}` removes it.' })
  guidance?: Guidance;

  @Flag({ optional: true })
  archived?: boolean;

  @Nested(() => World, { optional: true, about: 'It replaces all of the world. `{}` removes it.' })
  world?: World;
}

export class SearchQuery extends PageQuery {
  @Text({ optional: true, maxLength: 500, about: 'Text to look for, ignoring case.' })
  search?: string;
}

export class SuiteQuery extends SearchQuery {
  @Flag({ optional: true, about: 'List the archived suites instead.' })
  archived?: boolean;

  @Text({ optional: true })
  agentId?: string;
}

export const Suites = {
  create: request<NewSuite, SuiteView>('catalog.createSuite'),
  edit: request<InSuite<SuiteEdit>, SuiteView>('catalog.editSuite'),
  get: request<InSuite, SuiteView>('catalog.suite'),
  list: request<SuiteQuery, Page<SuiteView>>('catalog.suites'),
  pull: request<InSuite, Suite>('catalog.pullSuite'),
  /** Empty when the suite has none. */
  world: request<InSuite, World>('catalog.suiteWorld'),
  /** Newest first. */
  changes: request<InSuite<PageQuery>, Page<SuiteChange>>('catalog.suiteChanges'),
};
