import { Injectable } from '@nestjs/common';
import { LRUCache } from 'lru-cache';
import { EventLog } from '@greenroom/backend';
import { planStream, runStream, type RunDefinition, type StoredEvent } from '@greenroom/contracts';
import { dayAt, onDay, type PlannedScenario } from '@greenroom/definitions';
import { Refusal } from '@greenroom/errors';
import { readScenarios } from './frozen-plan.ts';

const SCENARIOS_PER_PAGE = 50;

/** Remembers a read, even while it is under way, unless it fails. */
function remember<T>(cache: LRUCache<string, Promise<T>>, key: string, read: () => Promise<T>): Promise<T> {
  let value = cache.get(key);
  if (!value) {
    cache.set(key, (value = read()));
    value.catch(() => cache.delete(key));
  }
  return value;
}

/** The date that models are told, and that `{{today}}` stands for, however late the run is retried or rescored. */
export const dayOf = ({ time, data }: StoredEvent<'RunStarted'>): string => data.run.day ?? dayAt(time);

/** Reads and caches run definitions and their scenarios. Neither ever changes, so callers share the same objects. */
@Injectable()
export class RunReader {
  private readonly runs = new LRUCache<string, Promise<StoredEvent<'RunStarted'>>>({ max: 200 });
  private readonly pages = new LRUCache<string, Promise<PlannedScenario[]>>({ max: 64 });
  private erasuresSeen = 0;

  constructor(private readonly log: EventLog) {}

  async run(tenant: string, runId: string): Promise<RunDefinition> {
    return (await this.runStarted(tenant, runId)).data.run;
  }

  runStarted(tenant: string, runId: string): Promise<StoredEvent<'RunStarted'>> {
    if (this.log.erased.has(runStream(tenant, runId))) this.runs.delete(`${tenant}/${runId}`);
    return remember(this.runs, `${tenant}/${runId}`, async () => {
      const [started] = await this.log.read<'RunStarted'>(runStream(tenant, runId), { limit: 1 });
      if (!started) throw new Refusal('not_found', `There is no run ${runId}.`);
      return started;
    });
  }

  /** A scenario as this run plays it: with its facts and dates filled in. */
  async scenario(started: StoredEvent<'RunStarted'>, planId: string, index: number): Promise<PlannedScenario> {
    const { tenant } = started;
    if (this.erasuresSeen !== this.log.erased.contentCount) this.pages.clear();
    this.erasuresSeen = this.log.erased.contentCount;
    const first = index - (index % SCENARIOS_PER_PAGE);
    const page = await remember(this.pages, `${tenant}/${planId}/${first}`, () =>
      readScenarios(this.log, planStream(tenant, planId), first, SCENARIOS_PER_PAGE),
    );
    const scenario = page[index - first];
    if (!scenario) throw new Refusal('not_found', `Plan ${planId} has no scenario ${index}.`);
    return onDay(scenario, dayOf(started));
  }
}
