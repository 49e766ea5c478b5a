import { Agent } from './agent.ts';
import { SharedCriterion } from './criterion.ts';
import { Nested, Text } from './fields.ts';
import { Models } from './model.ts';
import { Scenario } from './scenario.ts';

/** A whole suite, as a suite file holds it. */
export class Suite {
  @Text()
  name!: string;

  @Nested(() => Agent)
  agent!: Agent;

  @Nested(() => Models, { optional: true })
  models?: Models;

  @Nested(() => SharedCriterion, { optional: true, list: true })
  criteria?: SharedCriterion[];

  @Nested(() => Scenario, { list: true })
  scenarios!: Scenario[];
}
