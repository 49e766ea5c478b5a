import type { EventLog } from '@greenroom/backend';
import {
  openedScenarioStream,
  planStream,
  runIdOf,
  scenarioStream,
  type ContentReference,
  type EventData,
  type PlanEntry,
  type Stream,
} from '@greenroom/contracts';
import {
  inGroup,
  withSuiteWide,
  type Guidance,
  type PlannedScenario,
  type SavedScenario,
} from '@greenroom/definitions';
import { Refusal } from '@greenroom/errors';
import { entryOf, type Entry } from '@greenroom/history';
import { findContents } from './scenario-content.ts';

type PlanHeader = EventData['PlanFrozen'];

const SCENARIOS_AT_ONCE = 500;

async function readHeader(log: EventLog, plan: Stream): Promise<PlanHeader | undefined> {
  const [frozen] = await log.read<'PlanFrozen'>(plan, { limit: 1 });
  return frozen?.data;
}

export const readGuidance = async (log: EventLog, plan: Stream): Promise<Guidance | undefined> =>
  (await readHeader(log, plan))?.guidance;

/** Where the content is that a plan refers to. A plan that came in an export has its own copies. */
export function contentStreamOf(plan: Stream, suiteId: string, reference: ContentReference): Stream {
  const stream = scenarioStream(plan.tenant, suiteId, reference);
  return plan.stream.startsWith('plan/') ? stream : openedScenarioStream(runIdOf(plan), stream);
}

/** Puts an entry and its content together. It applies no default, so a plan means the same to every release. */
function planned({ criteria = [] }: PlanHeader, entry: PlanEntry, content: SavedScenario): PlannedScenario {
  const { group, maxTurns, channels, shared } = entry;
  const applying = shared.map((place) => criteria[place]!);
  return { ...inGroup(content, group), maxTurns, channels, criteria: applying.concat(content.criteria ?? []) };
}

/** Nothing stands in the place of a scenario that has been erased. */
async function findRange(log: EventLog, plan: Stream, header: PlanHeader, first: number, count: number) {
  const { suiteId, pageSize } = header;
  if (!pageSize) {
    const events = await log.read<'ScenarioFrozen' | 'EventErased'>(plan, { after: first + 1, limit: count });
    return events.map(({ type, data }) => (type === 'ScenarioFrozen' ? data.scenario : undefined));
  }
  const skipped = first % pageSize;
  const range = { after: 1 + (first - skipped) / pageSize, limit: Math.ceil((skipped + count) / pageSize) };
  const pages = await log.read<'ScenariosListed'>(plan, range);
  const entries = pages.flatMap(({ data }) => data.entries).slice(skipped, skipped + count);
  const streams = entries.map((entry) => contentStreamOf(plan, suiteId, entry));
  return (await findContents(log, streams)).map(
    (content, index) => content && planned(header, entries[index]!, content),
  );
}

async function readRange(...range: Parameters<typeof findRange>): Promise<PlannedScenario[]> {
  const scenarios = await findRange(...range);
  if (scenarios.every((scenario) => scenario !== undefined)) return scenarios;
  throw new Refusal('read_only', `A scenario of ${range[1].stream} has been erased or lost. Start a new run.`);
}

/** Up to `count` of a plan's scenarios from the index `first`, each with the plan's guidance and world. */
export async function readScenarios(
  log: EventLog,
  plan: Stream,
  first: number,
  count: number,
): Promise<PlannedScenario[]> {
  const header = await readHeader(log, plan);
  return header ? withSuiteWide(await readRange(log, plan, header, first, count), header) : [];
}

/** A plan's scenarios in order, a page at a time, each with the plan's guidance and world. */
export async function* scenarioPages(log: EventLog, plan: Stream): AsyncGenerator<PlannedScenario[]> {
  const header = await readHeader(log, plan);
  for (let first = 0; header && first < header.scenarioCount; first += SCENARIOS_AT_ONCE)
    yield withSuiteWide(await readRange(log, plan, header, first, SCENARIOS_AT_ONCE), header);
}

/** Like `scenarioPages`, but it leaves out the scenarios that have been erased, and does not refuse. */
export async function* remainingPages(log: EventLog, plan: Stream): AsyncGenerator<PlannedScenario[]> {
  const header = await readHeader(log, plan);
  for (let first = 0; header && first < header.scenarioCount; first += SCENARIOS_AT_ONCE) {
    const found = await findRange(log, plan, header, first, SCENARIOS_AT_ONCE);
    yield withSuiteWide(
      found.filter((scenario) => scenario !== undefined),
      header,
    );
  }
}

export async function readEntries(log: EventLog, tenant: string, planId: string): Promise<Entry[]> {
  const entries: Entry[] = [];
  for await (const page of scenarioPages(log, planStream(tenant, planId))) entries.push(...page.map(entryOf));
  return entries;
}
