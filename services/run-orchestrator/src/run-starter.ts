import { Injectable } from '@nestjs/common';
import { Bus, EMPTY, EventLog, headOf } from '@greenroom/backend';
import {
  Catalog,
  newId,
  runNumbersStream,
  runStream,
  type AgentVersion,
  type Caller,
  type Estimate,
  type PlanPreview,
  type PlanRequest,
  type RunDefinition,
  type RunOptions,
} from '@greenroom/contracts';
import { today } from '@greenroom/definitions';
import { Refusal } from '@greenroom/errors';
import { appendLast } from '@greenroom/service-kit';
import { Settings } from '@greenroom/settings';
import { Tariffs } from './billing/tariffs.ts';
import { Quotas } from './quotas/quotas.ts';
import { withDefaults } from './default-models.ts';
import { ForkIndex } from './fork/fork-index.ts';
import { RunStore } from './run-store.ts';
import { notPassed } from './run/commands.ts';
import { defineRun, type Subject } from './run/define.ts';
import { estimate } from './run/estimate.ts';
import type { RunState } from './run/state.ts';

@Injectable()
export class RunStarter {
  constructor(
    private readonly log: EventLog,
    private readonly bus: Bus,
    private readonly store: RunStore,
    private readonly quotas: Quotas,
    private readonly settings: Settings,
    private readonly tariffs: Tariffs,
    private readonly forks: ForkIndex,
  ) {}

  /** Freezes the suite's selected scenarios and its agent, and runs them. */
  async startSuite(caller: Caller, suiteId: string, options: RunOptions): Promise<string> {
    const { version, ...plan } = await this.bus.ask(
      Catalog.freezePlan,
      caller,
      await this.select(caller, suiteId, options),
    );
    return this.start(caller, { ...plan, kind: 'suite', suiteId, versions: [version] }, options);
  }

  async start(caller: Caller, subject: Subject, options: RunOptions): Promise<string> {
    const entries = await this.store.entries(caller.tenant, subject.planId);
    const priced = await this.tariffs.withListPrices({
      ...subject,
      models: withDefaults(subject.models, this.settings),
    });
    return this.begin(caller, defineRun(priced, entries, options));
  }

  async estimate(preview: PlanPreview, options: RunOptions, baseline?: AgentVersion): Promise<Estimate> {
    const versions = baseline ? [baseline, preview.version] : [preview.version];
    const models = withDefaults(preview.models, this.settings);
    return estimate(preview.scenarios, await this.tariffs.withListPrices({ models, versions }), options);
  }

  async begin(caller: Caller, definition: Omit<RunDefinition, 'number'>): Promise<string> {
    await this.quotas.admit(caller.tenant);
    const runId = newId();
    if (definition.fork) await this.forks.add(caller.tenant, runId, definition.fork);
    const number = await this.takeNumber(caller, definition.suiteId, runId);
    const run = { ...definition, number, day: definition.day ?? today() };
    await this.log.append(runStream(caller.tenant, runId), EMPTY, [{ type: 'RunStarted', data: { run } }], caller);
    return runId;
  }

  async select({ tenant }: Caller, suiteId: string, options: RunOptions): Promise<PlanRequest> {
    const { revision, agentRevision, version, groups, scenarios, lastFailed } = options;
    if (!lastFailed) return { suiteId, revision, agentRevision, version, groups, scenarios };

    const state = await this.lastSuiteRun(tenant, suiteId);
    const lineup = await this.store.lineup(tenant, state);
    const failed = notPassed(state).map((index) => lineup.at(index).scenarioId);
    if (!failed.length)
      throw new Refusal('invalid', `Everything passed in run ${state.run.number}, so there is nothing to run again.`);
    return {
      suiteId,
      revision,
      agentRevision,
      version,
      groups,
      scenarios,
      among: [...new Set(failed)],
    };
  }

  private async lastSuiteRun(tenant: string, suiteId: string): Promise<RunState> {
    const stream = runNumbersStream(tenant, suiteId);
    for (let number = headOf(await this.log.last(stream)).version; number > 0; number--) {
      const [numbered] = await this.log.read<'RunNumbered'>(stream, { after: number - 1, limit: 1 });
      const state = numbered && (await this.store.find(tenant, numbered.data.runId));
      if (state?.run.kind === 'suite') return state;
    }
    throw new Refusal('invalid', 'The suite has not been run yet, so it has no failures to run again.');
  }

  private async takeNumber(caller: Caller, suiteId: string, runId: string): Promise<number> {
    const stream = runNumbersStream(caller.tenant, suiteId);
    return (await appendLast(this.log, stream, { type: 'RunNumbered', data: { runId } }, caller)).version;
  }
}
