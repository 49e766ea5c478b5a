import {
  Criterion,
  Guidance,
  Models,
  Sandbox,
  SavedWorld,
  Scenario,
  SharedCriterion,
  ToolResponse,
} from '@greenroom/definitions';
import type { JsonObject } from '@greenroom/json';
import { Flag, Mapping, Nested, Text, Texts, Whole } from '@greenroom/validation';
import { PageOf } from '../page.ts';

class Revised {
  @Text()
  id!: string;

  @Whole({ about: 'Send it back with an edit.' })
  revision!: number;

  @Text()
  changedAt!: string;

  @Text()
  changedBy!: string;
}

export class SuiteView extends Revised {
  @Text()
  name!: string;

  @Text()
  agentId!: string;

  @Nested(() => Models, { about: "The suite's own. Their keys are references to secrets." })
  models!: Models;

  @Nested(() => Guidance, { optional: true })
  guidance?: Guidance;

  @Nested(() => SavedWorld, { optional: true, about: 'In outline. Its state and code are at `…/world`.' })
  world?: SavedWorld;

  @Nested(() => Sandbox, { optional: true, about: 'How to reach the world, if it is a sandbox.' })
  sandbox?: Sandbox;

  @Flag()
  archived!: boolean;

  @Whole({ about: 'Archived ones are not counted.' })
  scenarioCount!: number;
}

export class SuitePage extends PageOf(SuiteView) {}

export class ScenarioView extends Revised {
  @Nested(() => Scenario, { about: 'With its own criteria.' })
  scenario!: Scenario;

  @Nested(() => Criterion, { list: true, about: 'The shared criteria that apply to it.' })
  sharedCriteria!: Criterion[];

  @Texts({ about: 'Each of its own and shared criteria in words, by id.' })
  labels!: Record<string, string>;

  @Flag({ about: 'False when it has no required criterion that could fail.' })
  runnable!: boolean;

  @Flag()
  archived!: boolean;
}

export class ScenarioPage extends PageOf(ScenarioView) {}

export class CriterionView extends Revised {
  @Nested(() => SharedCriterion)
  criterion!: SharedCriterion;

  @Text({ about: 'Its wording, or else its checks in words.' })
  label!: string;

  @Text({ optional: true, about: 'The scenario whose own criterion this is. Absent for a shared one.' })
  scenarioId?: string;

  @Text({ optional: true })
  scenarioName?: string;

  @Whole({ about: 'How many active scenarios it applies to.' })
  assigned!: number;
}

export class CriterionPage extends PageOf(CriterionView) {}

export class Group {
  @Text()
  name!: string;

  @Whole()
  scenarioCount!: number;
}

export class GroupPage extends PageOf(Group) {}

/** A response to copy: one of the tool's examples, or one that a scenario has saved. */
export class ResponseExample {
  @Text({ about: "The example's, its outcome's or its scenario's." })
  name!: string;

  @Text({ optional: true })
  scenarioId?: string;

  @Mapping({ optional: true, about: "The example's input, or the rule's `when`. It is not part of the response." })
  input?: JsonObject;

  @Nested(() => ToolResponse)
  response!: ToolResponse;
}

export class ResponseExamplePage extends PageOf(ResponseExample) {}

export class SuiteChange {
  @Whole()
  revision!: number;

  @Text({ about: "The event's type, such as `ScenarioSaved`." })
  type!: string;

  @Text()
  time!: string;

  @Text()
  actor!: string;

  @Mapping()
  data!: object;
}

export class SuiteChangePage extends PageOf(SuiteChange) {}
