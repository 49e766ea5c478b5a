import { Injectable } from '@nestjs/common';
import { DocumentStore, EventLog, headOf, type Collection } from '@greenroom/backend';
import { SNAPSHOTS, suiteStream, type Caller, type Head, type SuiteView } from '@greenroom/contracts';
import { Refusal } from '@greenroom/errors';
import { Aggregates, Logger, Snapshots, type Decide } from '@greenroom/service-kit';
import type { ExistingAgent } from '../agent/agent-state.ts';
import { AgentStore } from '../agent/agent-store.ts';
import { suiteView } from './edit-suite.ts';
import { evolveSuite } from './evolve-suite.ts';
import { ScenarioContents } from './scenario-contents.ts';
import { suiteSnapshotFormat } from './suite-snapshot.ts';
import {
  existingSuite,
  initialSuite,
  noSuchSuite,
  type ExistingSuite,
  type SuiteEventType,
  type SuiteState,
} from './suite-state.ts';

/** Each suite's row in the listing, with the head that it was made at. */
const SUMMARIES: Collection<{ head: Head; view: SuiteView }> = SNAPSHOTS;
const SUMMARY_VERSION = 1;

const summaryKey = (suiteId: string) => `${suiteStream('', suiteId).stream}/summary-v${SUMMARY_VERSION}`;

/** Suites, folded from their streams. Queries read them too, so an answer always shows the last edit. */
@Injectable()
export class SuiteStore {
  private readonly suites: Aggregates<SuiteState, SuiteEventType>;

  constructor(
    private readonly log: EventLog,
    private readonly documents: DocumentStore,
    private readonly logger: Logger,
    private readonly agents: AgentStore,
    contents: ScenarioContents,
  ) {
    const snapshots = new Snapshots(log, documents, logger, suiteSnapshotFormat(contents));
    this.suites = new Aggregates<SuiteState, SuiteEventType>(
      log,
      { initial: initialSuite, evolve: evolveSuite, codec: contents, snapshots },
      200,
    );
  }

  /** Gives the state after the change. A later command changes it in place, so take what you need at once. */
  async change(caller: Caller, suiteId: string, decide: Decide<SuiteState, SuiteEventType>) {
    const stream = suiteStream(caller.tenant, suiteId);
    return this.suites.execute(stream, caller, decide, ({ state, head }) =>
      this.saveSummary(caller.tenant, head, suiteView(suiteId, existingSuite(state, suiteId))),
    );
  }

  /** Takes what is needed from a suite, as it is or as it was, before a later command can change its state. */
  async read<T>(tenant: string, suiteId: string, take: (state: ExistingSuite) => T, revision?: number): Promise<T> {
    const stream = suiteStream(tenant, suiteId);
    const isOld = revision !== undefined && revision < headOf(await this.log.last(stream)).version;
    if (!isOld || revision < 1) {
      const latest = existingSuite((await this.suites.load(stream)).state, suiteId);
      if (revision === undefined || revision === latest.revision) return take(latest);
      if (revision < 1 || revision > latest.revision)
        throw new Refusal('invalid', `The suite has no revision ${revision}. The latest is ${latest.revision}.`);
    }
    return take(existingSuite((await this.suites.loadAt(stream, revision)).state, suiteId));
  }

  /** Like `read`, with the suite's agent at hand. */
  async readWithAgent<T>(
    tenant: string,
    suiteId: string,
    take: (state: ExistingSuite, agent: ExistingAgent) => T,
  ): Promise<T> {
    const agentId = await this.read(tenant, suiteId, (state) => state.description.value.agentId);
    const agent = await this.agents.get(tenant, agentId);
    return this.read(tenant, suiteId, (state) => take(state, agent));
  }

  /** The suite without its scenarios. */
  async summary(tenant: string, suiteId: string): Promise<SuiteView> {
    const view = await this.findSummary(tenant, suiteId);
    if (!view) throw noSuchSuite(suiteId);
    return view;
  }

  /** Nothing for an erased suite. The stored summary is used if it is at the stream's head, and else made again. */
  async findSummary(tenant: string, suiteId: string): Promise<SuiteView | undefined> {
    const stream = suiteStream(tenant, suiteId);
    const [stored, last] = await Promise.all([
      this.documents.get(tenant, SUMMARIES, summaryKey(suiteId)),
      this.log.last(stream),
    ]);
    if (stored?.value.head.hash === headOf(last).hash) return stored.value.view;
    const { state, head } = await this.suites.load(stream);
    if (!state.description) return undefined;
    const view = suiteView(suiteId, existingSuite(state, suiteId));
    await this.saveSummary(tenant, head, view);
    return view;
  }

  private async saveSummary(tenant: string, head: Head, view: SuiteView): Promise<void> {
    await this.documents
      .put(tenant, SUMMARIES, { key: summaryKey(view.id), version: head.version, value: { head, view } })
      .catch((error: unknown) => this.logger.warn({ err: error, tenant }, "a suite's summary could not be saved"));
  }
}
