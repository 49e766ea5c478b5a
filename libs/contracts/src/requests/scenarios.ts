import { Scenario, ToolResponse } from '@greenroom/definitions';
import { Flag, Name, Nested, Text, Whole } from '@greenroom/validation';
import { PageQuery, type Page } from '../page.ts';
import type { Group, ResponseExample, ScenarioView } from '../views/suite.ts';
import { CONFIRM_CHECKS, CriterionEdit } from './criteria.ts';
import { request } from './request.ts';
import { Edit, SearchQuery, type InSuite } from './suites.ts';

export class NewScenario {
  @Nested(() => Scenario, { about: 'With its own criteria.' })
  scenario!: Scenario;

  @Text({
    optional: true,
    list: true,
    about: 'The ids of the shared criteria that apply to it, besides those for all. Default: as before.',
  })
  sharedCriteria?: string[];

  @Nested(() => CriterionEdit, {
    optional: true,
    list: true,
    about: 'Shared criteria to change in the same save, such as their expected values. Each has its id.',
  })
  sharedEdits?: CriterionEdit[];
}

export class ScenarioEdit extends NewScenario {
  @Whole({ min: 1, about: 'The revision that you read. The edit is refused if the scenario has changed since.' })
  revision!: number;

  @Flag(CONFIRM_CHECKS)
  confirmChecks?: boolean;
}

/** Replaces one response. Its rule's `when`, `sequence` and `repeat` stay as they are. */
export class ResponseEdit extends Edit {
  @Text()
  tool!: string;

  @Whole({ optional: true, min: 0, about: "Its rule's place among the tool's, from 0. Default: 0." })
  rule?: number;

  @Whole({ optional: true, min: 0, about: "Its place in the rule's sequence, from 0. Default: 0." })
  step?: number;

  @Nested(() => ToolResponse)
  response!: ToolResponse;
}

export class ScenarioQuery extends SearchQuery {
  @Text({ optional: true })
  group?: string;

  @Flag({ optional: true, about: 'List the archived scenarios instead.' })
  archived?: boolean;
}

export class ResponseExampleQuery extends PageQuery {
  @Text()
  tool!: string;
}

export class Grouping {
  @Text({ list: true })
  scenarios!: string[];

  @Name({ optional: true, about: 'A new or an existing group. Without it, the scenarios leave theirs.' })
  group?: string;
}

export class GroupRenaming {
  @Text()
  from!: string;

  @Name()
  to!: string;
}

export type InScenario<T = unknown> = InSuite<T> & { scenarioId: string };

export const Scenarios = {
  add: request<InSuite<NewScenario>, ScenarioView>('catalog.addScenario'),
  edit: request<InScenario<ScenarioEdit>, ScenarioView>('catalog.editScenario'),
  editResponse: request<InScenario<ResponseEdit>, ScenarioView>('catalog.editResponse'),
  duplicate: request<InScenario, ScenarioView>('catalog.duplicateScenario'),
  archive: request<InScenario<Edit>, ScenarioView>('catalog.archiveScenario'),
  restore: request<InScenario<Edit>, ScenarioView>('catalog.restoreScenario'),
  get: request<InScenario, ScenarioView>('catalog.scenario'),
  list: request<InSuite<ScenarioQuery>, Page<ScenarioView>>('catalog.scenarios'),
  responseExamples: request<InSuite<ResponseExampleQuery>, Page<ResponseExample>>('catalog.responseExamples'),
};

export const Groups = {
  list: request<InSuite, Page<Group>>('catalog.groups'),
  assign: request<InSuite<Grouping>, Page<Group>>('catalog.assignGroup'),
  rename: request<InSuite<GroupRenaming>, Page<Group>>('catalog.renameGroup'),
};
