import { Injectable } from '@nestjs/common';
import { blanked, EMPTY, EventLog, headOf } from '@greenroom/backend';
import {
  agentStream,
  chatStream,
  idOf,
  planStreamOf,
  pointStream,
  scenarioStream,
  suiteStream,
  type ErasedSubject,
  type Head,
  type NewEvent,
  type StoredEvent,
  type Stream,
} from '@greenroom/contracts';
import { Refusal } from '@greenroom/errors';
import { firstEventsOf, runStarts } from '@greenroom/queries';
import { SuiteStore } from '../suite/suite-store.ts';

/** All that the log holds of something. */
export interface Found {
  /** Streams that go whole, by how their names begin. */
  removed: string[];
  /** For each stream that stays, what takes the place of its events. */
  blanks: StoredEvent[][];
  /** The runs that played it. Their transcripts and results are records of their own. */
  runs: StoredEvent<'RunStarted'>[];
  /** The head of the suite's or agent's stream, as it was searched. */
  head: Head;
}

/** The stream of the suite or agent, and the event that says there that the erasure is complete. */
export function homeOf(tenant: string, subject: ErasedSubject): { stream: Stream; done: NewEvent } | undefined {
  if (subject.kind === 'chat') return undefined;
  if (subject.kind === 'agent')
    return { stream: agentStream(tenant, subject.agentId), done: { type: 'AgentErased', data: {} } };
  const done: NewEvent =
    subject.kind === 'suite'
      ? { type: 'SuiteErased', data: {} }
      : { type: 'ScenarioErased', data: { scenarioId: subject.scenarioId } };
  return { stream: suiteStream(tenant, subject.suiteId), done };
}

/** These hold no text, and folds need them. An agent's earlier drafts count only while a suite pins them. */
const KEPT = new Set<string>(['EventErased', 'ScenarioErased', 'SuiteErased', 'AgentErased', 'DraftPinned']);
const holdsText = ({ type }: StoredEvent) => !KEPT.has(type);

function isOfScenario({ type, data }: StoredEvent, scenarioId: string): boolean {
  if (type === 'ScenarioSaved' || type === 'ScenarioFrozen') return data.scenario.id === scenarioId;
  return type === 'ScenarioLinked' && data.scenarioId === scenarioId;
}

/** Searches the log itself, and no folded state, so that it also finds what an interrupted erasure left. */
@Injectable()
export class Remains {
  constructor(
    private readonly log: EventLog,
    private readonly suites: SuiteStore,
  ) {}

  async of(tenant: string, subject: ErasedSubject): Promise<Found> {
    const home = homeOf(tenant, subject);
    const head = home ? headOf(await this.log.last(home.stream)) : EMPTY;
    const found: Found = { removed: [], blanks: [], runs: [], head };
    if (subject.kind === 'chat') await this.findChat(found, tenant, subject);
    else if (!head.version) return found;
    else if (subject.kind === 'agent') await this.findAgent(found, tenant, subject.agentId);
    else if (subject.kind === 'suite') await this.findSuite(found, tenant, subject.suiteId);
    else await this.findScenario(found, tenant, subject.suiteId, subject.scenarioId);
    return found;
  }

  /** Refuses to take an agent from under a suite. */
  async refuseIfInUse(tenant: string, agentId: string): Promise<void> {
    for await (const stream of this.log.allStreams(tenant, 'suite/')) {
      const id = idOf(stream);
      if ((await this.suites.findSummary(tenant, id))?.agentId === agentId)
        throw new Refusal('conflict', `The suite \`${id}\` tests this agent. Erase the suite first.`);
    }
  }

  private async findScenario(found: Found, tenant: string, suiteId: string, scenarioId: string): Promise<void> {
    const isOwn = (event: StoredEvent) => isOfScenario(event, scenarioId);
    await this.blank(found, suiteStream(tenant, suiteId), isOwn);
    await this.removeIfAny(found, scenarioStream(tenant, suiteId, { scenarioId, contentId: '' }));
    for await (const plan of firstEventsOf<'PlanFrozen'>(this.log, tenant, 'plan/')) {
      // Version 0.1.0 froze each scenario inside the plan. Later plans only refer to its content.
      if (plan.data.suiteId === suiteId && !plan.data.pageSize) await this.blank(found, plan, isOwn);
    }

    const plans = new Map<string, boolean>();
    const blankedPlans = new Set(found.blanks.map(([first]) => first!.stream));
    for await (const started of runStarts(this.log, tenant)) {
      if (started.data.run.suiteId !== suiteId) continue;
      const plan = planStreamOf(tenant, { id: idOf(started), signer: started.signer }, started.data.run.planId);
      if (!plans.has(plan.stream))
        plans.set(plan.stream, blankedPlans.has(plan.stream) || (await this.lists(plan, scenarioId)));
      if (plans.get(plan.stream)) found.runs.push(started);
    }
  }

  private async findSuite(found: Found, tenant: string, suiteId: string): Promise<void> {
    await this.blank(found, suiteStream(tenant, suiteId), holdsText);
    await this.blank(found, pointStream(tenant, suiteId), holdsText);
    await this.removeIfAny(found, { tenant, stream: `scenario/${suiteId}/` });
    for await (const { stream, data } of firstEventsOf<'PlanFrozen'>(this.log, tenant, 'plan/'))
      if (data.suiteId === suiteId) found.removed.push(stream);
    for await (const started of runStarts(this.log, tenant))
      if (started.data.run.suiteId === suiteId) found.runs.push(started);
  }

  private async findAgent(found: Found, tenant: string, agentId: string): Promise<void> {
    await this.blank(found, agentStream(tenant, agentId), holdsText);
    for await (const points of this.log.allStreams(tenant, 'point/'))
      await this.blank(
        found,
        points,
        ({ type, data }) => type === 'PointSaved' && data.point.version.agentId === agentId,
      );
    for await (const { stream, data } of firstEventsOf<'ChatOpened'>(this.log, tenant, 'chat/'))
      if (data.agentVersion.agentId === agentId) found.removed.push(stream);
    for await (const started of runStarts(this.log, tenant))
      if (started.data.run.versions.some((version) => version.agentId === agentId)) found.runs.push(started);
  }

  private async findChat(found: Found, tenant: string, { agentId, chatId }: { agentId?: string; chatId: string }) {
    const [opened] = await this.log.read<'ChatOpened'>(chatStream(tenant, chatId), { limit: 1 });
    if (opened && opened.data.agentVersion.agentId === agentId) found.removed.push(opened.stream);
  }

  private async blank(found: Found, { tenant, stream }: Stream, isErased: (event: StoredEvent) => boolean) {
    const blanks: StoredEvent[] = [];
    for await (const page of this.log.pages({ tenant, stream })) blanks.push(...page.filter(isErased).map(blanked));
    if (blanks.length) found.blanks.push(blanks);
  }

  private async removeIfAny(found: Found, { tenant, stream: prefix }: Stream): Promise<void> {
    if ((await this.log.streams(tenant, { prefix, limit: 1 })).length) found.removed.push(prefix);
  }

  private async lists(plan: Stream, scenarioId: string): Promise<boolean> {
    const names = (event: StoredEvent) =>
      event.type === 'ScenariosListed'
        ? event.data.entries.some((entry) => entry.scenarioId === scenarioId)
        : isOfScenario(event, scenarioId);
    for await (const page of this.log.pages(plan)) if (page.some(names)) return true;
    return false;
  }
}
