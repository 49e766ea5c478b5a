import { Injectable } from '@nestjs/common';
import { LRUCache } from 'lru-cache';
import { EventLog } from '@greenroom/backend';
import { runStream, type Caller, type NewEvent, type RunEventType } from '@greenroom/contracts';
import { Refusal } from '@greenroom/errors';
import { Lineup, type Entry } from '@greenroom/history';
import { readEntries } from '@greenroom/queries';
import { Aggregates } from '@greenroom/service-kit';
import { evolve, type RunState } from './run/state.ts';

type Decision = NewEvent<RunEventType>[];

function existing(runId: string, state: RunState | undefined): RunState {
  if (!state) throw new Refusal('not_found', `There is no run ${runId}.`);
  return state;
}

/** Runs and the layouts of their plans, from the log. */
@Injectable()
export class RunStore {
  private readonly runs: Aggregates<RunState | undefined, RunEventType>;
  private readonly plans = new LRUCache<string, Entry[]>({ max: 100 });
  private readonly placeMaps = new WeakMap<Entry[], Map<string, number>>();
  private readonly lineups = new WeakMap<RunState, Lineup>();

  constructor(private readonly log: EventLog) {
    this.runs = new Aggregates<RunState | undefined, RunEventType>(log, { initial: () => undefined, evolve }, 500);
  }

  async find(tenant: string, runId: string): Promise<RunState | undefined> {
    return (await this.runs.load(runStream(tenant, runId))).state;
  }

  async load(tenant: string, runId: string): Promise<RunState> {
    return existing(runId, await this.find(tenant, runId));
  }

  async execute(
    caller: Caller,
    runId: string,
    decide: (state: RunState) => Decision | Promise<Decision>,
  ): Promise<void> {
    await this.runs.execute(runStream(caller.tenant, runId), caller, (state) => decide(existing(runId, state)));
  }

  async entries(tenant: string, planId: string): Promise<Entry[]> {
    const key = `${tenant}/${planId}`;
    const entries = this.plans.get(key) ?? (await readEntries(this.log, tenant, planId));
    this.plans.set(key, entries);
    return entries;
  }

  /** Each scenario's place in a plan, by id. */
  async places(tenant: string, planId: string): Promise<Map<string, number>> {
    const entries = await this.entries(tenant, planId);
    const places = this.placeMaps.get(entries) ?? new Map(entries.map(({ id }, place) => [id, place]));
    this.placeMaps.set(entries, places);
    return places;
  }

  async lineup(tenant: string, state: RunState): Promise<Pick<Lineup, 'at'>> {
    const { planId, styles, repetitions, versions, only } = state.run;
    if (only) return { at: () => only };
    const lineup =
      this.lineups.get(state) ??
      new Lineup(await this.entries(tenant, planId), { styles, repetitions, sides: versions.length });
    this.lineups.set(state, lineup);
    return lineup;
  }
}
