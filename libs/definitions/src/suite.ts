import { broken, repeated, within, type Problem } from '@greenroom/errors';
import { Id, Name, Nested, Satisfies, Whole } from '@greenroom/validation';
import { Agent } from './agent.ts';
import { SharedCriterion } from './criterion.ts';
import { Guidance } from './guidance.ts';
import { Models } from './model.ts';
import { Scenario } from './scenario.ts';
import { World } from './world.ts';

export const MAX_SCENARIOS = 100_000;
export const MAX_SHARED_CRITERIA = 1000;

export class Revisions {
  @Whole({ min: 0 })
  suite!: number;

  @Whole({ min: 0 })
  agent!: number;
}

/** A whole suite, as a suite file holds it. */
export class Suite {
  // Results are listed by the prefix `ID/`, so those of `shop/eu` would show as those of `shop`.
  @Satisfies((id: string) => !id.includes('/'), "A suite's id cannot hold a slash. Use `-` instead.")
  @Id({ optional: true, about: 'Default: made from the name. Give it to keep the history of a suite that you rename.' })
  id?: string;

  @Name()
  name!: string;

  @Nested(() => Revisions, {
    optional: true,
    about: 'Written by `pull`: a push may replace edits up to these revisions.',
  })
  pulled?: Revisions;

  @Nested(() => Agent)
  agent!: Agent;

  @Nested(() => Models, { optional: true })
  models?: Models;

  @Nested(() => Guidance, { optional: true, about: "Added to Greenroom's prompts for the judge and the customer." })
  guidance?: Guidance;

  @Nested(() => World, { optional: true, about: 'A state that tools read and change, or a sandbox that keeps one.' })
  world?: World;

  @Nested(() => SharedCriterion, { optional: true, list: true })
  criteria?: SharedCriterion[];

  @Nested(() => Scenario, { list: true })
  scenarios!: Scenario[];

  static check({ id, agent, criteria, scenarios }: Suite): Problem[] {
    return [
      ...broken(
        [id && !/^[\w-]+$/.test(id), 'invalid_value', 'id', 'Use only letters, digits, `-` and `_`.'],
        [
          criteria && criteria.length > MAX_SHARED_CRITERIA,
          'limit_exceeded',
          'criteria',
          `A suite holds at most ${MAX_SHARED_CRITERIA} shared criteria.`,
        ],
        [
          scenarios.length > MAX_SCENARIOS,
          'limit_exceeded',
          'scenarios',
          `A suite holds at most ${MAX_SCENARIOS} scenarios. Split it.`,
        ],
      ),
      ...within(['agent'], repeated('tools', agent.tools, 'name')),
      ...repeated('criteria', criteria, 'id'),
      ...repeated('scenarios', scenarios, 'id'),
    ];
  }
}
