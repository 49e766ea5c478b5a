import { Injectable } from '@nestjs/common';
import { EventLog } from '@greenroom/backend';
import {
  agentStream,
  DEFAULT_PAGE_SIZE,
  idOf,
  suiteStream,
  type AgentVersion,
  type Page,
  type PageQuery,
  type Stream,
} from '@greenroom/contracts';
import { Refusal } from '@greenroom/errors';
import { Aggregates } from '@greenroom/service-kit';
import {
  evolveAgent,
  existingAgent,
  type ExistingAgent,
  initialAgent,
  type AgentEventType,
  type AgentState,
} from './agent/agent-state.ts';
import { evolveSuite } from './suite/evolve-suite.ts';
import {
  existingSuite,
  initialSuite,
  type Description,
  type ExistingSuite,
  type SuiteEventType,
  type SuiteState,
} from './suite/suite-state.ts';

/** The catalog's streams, folded. Queries read them too, so an answer always shows the last edit. */
@Injectable()
export class Store {
  readonly agents: Aggregates<AgentState, AgentEventType>;
  readonly suites: Aggregates<SuiteState, SuiteEventType>;

  constructor(private readonly log: EventLog) {
    this.agents = new Aggregates(log, { initial: initialAgent, evolve: evolveAgent }, 1000);
    this.suites = new Aggregates(log, { initial: initialSuite, evolve: evolveSuite }, 200);
  }

  async agent(tenant: string, agentId: string): Promise<ExistingAgent> {
    return existingAgent((await this.agents.load(agentStream(tenant, agentId))).state, agentId);
  }

  /** A published version, or else the draft: the latest, or the one written at `revision`. */
  async version(
    tenant: string,
    agentId: string,
    { number, revision }: { number?: number; revision?: number },
  ): Promise<AgentVersion> {
    const state = await this.agent(tenant, agentId);
    if (number !== undefined) {
      const published = state.versions[number - 1];
      if (published) return { agentId, number, agent: published.agent };
      const advice = state.versions.length ? `The latest is ${state.versions.length}.` : 'Publish its draft first.';
      throw new Refusal('invalid', `\`${state.draft.name}\` has no version ${number}. ${advice}`);
    }
    if (revision === undefined || revision === state.revision) return { agentId, agent: state.draft };
    const [drafted] = await this.log.read<'AgentDrafted'>(agentStream(tenant, agentId), {
      after: revision - 1,
      limit: 1,
    });
    return { agentId, agent: drafted!.data.agent };
  }

  /** Takes what is needed from a suite, as it is or as it was, before a later command can change its state. */
  async fromSuite<T>(
    tenant: string,
    suiteId: string,
    take: (state: ExistingSuite) => T,
    revision?: number,
  ): Promise<T> {
    const stream = suiteStream(tenant, suiteId);
    const latest = existingSuite((await this.suites.load(stream)).state, suiteId);
    if (revision === undefined || revision === latest.revision) return take(latest);
    if (revision < 1 || revision > latest.revision) {
      throw new Refusal('invalid', `The suite has no revision ${revision}. The latest is ${latest.revision}.`);
    }
    const events = await this.log.read<SuiteEventType>(stream, { limit: revision });
    return take(existingSuite(events.reduce(evolveSuite, initialSuite()), suiteId));
  }

  description(tenant: string, suiteId: string): Promise<Description> {
    return this.fromSuite(tenant, suiteId, (state) => state.description.value);
  }

  /** Like `fromSuite`, with the suite's agent at hand. */
  async withAgent<T>(
    tenant: string,
    suiteId: string,
    take: (state: ExistingSuite, agent: ExistingAgent) => T,
  ): Promise<T> {
    const agent = await this.agent(tenant, (await this.description(tenant, suiteId)).agentId);
    return this.fromSuite(tenant, suiteId, (state) => take(state, agent));
  }

  /** A page of the streams whose names start with this one's, leaving out those that `read` gives nothing for. */
  async list<T>(
    { tenant, stream: prefix }: Stream,
    { cursor = '', limit = DEFAULT_PAGE_SIZE }: PageQuery,
    read: (id: string) => Promise<T | undefined>,
  ): Promise<Page<T>> {
    const found: { id: string; item: T }[] = [];
    for (let after: string | undefined = prefix + cursor; after && found.length <= limit;) {
      const streams: string[] = await this.log.streams(tenant, { prefix, after, limit: limit + 1 });
      const ids = streams.map((stream) => idOf({ tenant, stream }));
      const items = await Promise.all(ids.map(read));
      found.push(...items.flatMap((item, index) => (item ? { id: ids[index]!, item } : [])));
      after = streams[limit];
    }
    return { items: found.slice(0, limit).map(({ item }) => item), next: found[limit] && found[limit - 1]!.id };
  }
}
