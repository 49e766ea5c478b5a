import type { EventLog } from '@greenroom/backend';
import { planStream, type Stream } from '@greenroom/contracts';
import { withGuidance, type Guidance, type PlannedScenario } from '@greenroom/definitions';
import { entryOf, type Entry } from '@greenroom/history';

export async function readGuidance(log: EventLog, plan: Stream): Promise<Guidance | undefined> {
  const [frozen] = await log.read<'PlanFrozen'>(plan, { limit: 1 });
  return frozen?.data.guidance;
}

/** A plan's scenarios in order, a page at a time, each with the plan's guidance. */
export async function* scenarioPages(log: EventLog, plan: Stream): AsyncGenerator<PlannedScenario[]> {
  const guidance = await readGuidance(log, plan);
  for await (const page of log.pages<'ScenarioFrozen'>(plan, 1)) {
    const scenarios = page.map(({ data }) => data.scenario);
    yield withGuidance(scenarios, guidance);
  }
}

export async function readEntries(log: EventLog, tenant: string, planId: string): Promise<Entry[]> {
  const entries: Entry[] = [];
  for await (const page of log.pages<'ScenarioFrozen'>(planStream(tenant, planId), 1)) {
    entries.push(...page.map((event) => entryOf(event.data.scenario)));
  }
  return entries;
}
