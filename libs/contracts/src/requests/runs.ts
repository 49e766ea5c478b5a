import { isDay, Model } from '@greenroom/definitions';
import { Flag, Mapping, Nested, Satisfies, Text, Whole } from '@greenroom/validation';
import type { UsedModel } from '../records/bill.ts';
import { ALLOWANCE, Budget } from '../records/run.ts';
import type { MonthlyUsage } from '../records/tenant.ts';
import type { Role, Usage } from '../records/usage.ts';
import type { Estimate } from '../views/run.ts';
import { AgentRevision } from './catalog.ts';
import { request } from './request.ts';

export const DEFAULT_CONCURRENCY = 16;

/** How to play a plan. */
class PlayOptions {
  @Whole({ optional: true, min: 1, about: 'Take the suite as of this revision. Default: the latest.' })
  revision?: number;

  @AgentRevision()
  agentRevision?: number;

  @Whole({ optional: true, min: 1, about: 'A published version of the agent. Default: its draft.' })
  version?: number;

  @Flag({ optional: true, about: 'Play four customer styles instead of one.' })
  full?: boolean;

  @Whole({ optional: true, min: 1, max: 1000 })
  repetitions?: number;

  @Whole({ optional: true, min: 1, max: 2000, about: `Attempts under way at once. Default: ${DEFAULT_CONCURRENCY}.` })
  concurrency?: number;

  @Mapping({ optional: true, about: 'Texts such as commit and branch, which filters and webhooks carry.' })
  labels?: Record<string, string>;

  @Nested(() => Budget, { optional: true })
  budget?: Budget;

  @Satisfies(isDay, 'Give a day such as 2027-01-31.')
  @Text({
    optional: true,
    about: 'What `{{today}}` stands for. Default: today in UTC.',
  })
  day?: string;
}

export class RunOptions extends PlayOptions {
  @Text({ optional: true, list: true, about: 'Scenario ids. With no selection, all scenarios run.' })
  scenarios?: string[];

  @Text({ optional: true, list: true })
  groups?: string[];

  @Flag({ optional: true, about: "Of the selection, only what did not pass in the suite's last run." })
  lastFailed?: boolean;
}

/** Give either `pointId` or `baselineRunId`. */
export class ComparisonOptions extends RunOptions {
  @Text({ optional: true, about: "The point whose plan is played, with the point's agent as the baseline." })
  pointId?: string;

  @Text({ optional: true, about: "A finished run. Only the candidate is played, on the suite's present plan." })
  baselineRunId?: string;

  @Flag({ optional: true, about: 'Play the first round only, however much doubt it leaves.' })
  oneRound?: boolean;

  @Text(ALLOWANCE)
  allowUnresolved?: string;
}

export class RetryOptions {
  @Whole({ optional: true, list: true, min: 0, about: 'Conversations, by index. Default: all that did not pass.' })
  conversations?: number[];
}

export class RescoreOptions {
  @Whole({ optional: true, list: true, min: 0, about: 'Conversations, by index. Default: all that were attempted.' })
  conversations?: number[];

  @Flag({ optional: true, about: "Use the suite's present criteria and judge instead of the run's." })
  currentCriteria?: boolean;

  @Nested(() => Model, { optional: true })
  judge?: Model;
}

export const Runs = {
  start: request<RunOptions & { suiteId: string }, { runId: string }>('runs.start'),
  compare: request<ComparisonOptions & { suiteId: string }, { runId: string }>('runs.compare'),
  estimate: request<RunOptions & { suiteId: string }, Estimate>('runs.estimate'),
  estimateComparison: request<ComparisonOptions & { suiteId: string }, Estimate>('runs.estimateComparison'),
  checkBudget: request<object, void>('runs.checkBudget'),
  /** Refuses if the server's own model has no price, since a budget in dollars could then never bind. */
  checkPriced: request<object, void>('runs.checkPriced'),
  /** Adds to the tenant's usage what was spent outside any run. A role with no model used the server's own, or else `fallback`. */
  charge: request<{ usage: Usage; models: Partial<Record<Role | 'fallback', UsedModel>> }, void>('runs.charge'),
  usage: request<object, MonthlyUsage[]>('runs.usage'),
  /** Adds up the tenant's usage again from its events. */
  rebuildUsage: request<object, void>('runs.rebuildUsage'),
  cancel: request<{ runId: string }, void>('runs.cancel'),
  retry: request<RetryOptions & { runId: string }, void>('runs.retry'),
  rescore: request<RescoreOptions & { runId: string }, void>('runs.rescore'),
};
