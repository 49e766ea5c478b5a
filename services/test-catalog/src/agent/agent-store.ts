import { Injectable } from '@nestjs/common';
import { DocumentStore, EventLog } from '@greenroom/backend';
import { agentStream, suiteStream, type AgentVersion, type Caller } from '@greenroom/contracts';
import type { Agent } from '@greenroom/definitions';
import { Refusal } from '@greenroom/errors';
import { Aggregates, Logger, Snapshots, type Decide, type SnapshotFormat } from '@greenroom/service-kit';
import {
  evolveAgent,
  existingAgent,
  initialAgent,
  type AgentEventType,
  type AgentState,
  type ExistingAgent,
  type Proposal,
} from './agent-state.ts';
import { adoptDraft } from './edit-agent.ts';

const SNAPSHOT_FORMAT: SnapshotFormat<AgentState, AgentState> = {
  version: 1,
  keepsHistory: false,
  pack: (state) => state,
  unpack: (state) => state,
};

/** Agents, folded from their streams. Queries read them too, so an answer always shows the last edit. */
@Injectable()
export class AgentStore {
  private readonly agents: Aggregates<AgentState, AgentEventType>;

  constructor(
    private readonly log: EventLog,
    documents: DocumentStore,
    logger: Logger,
  ) {
    const snapshots = new Snapshots(log, documents, logger, SNAPSHOT_FORMAT);
    this.agents = new Aggregates(log, { initial: initialAgent, evolve: evolveAgent, snapshots }, 1000);
  }

  /** The latest state. It first adopts the draft of a push that has committed, which a crash may have left undone. */
  async load(tenant: string, agentId: string): Promise<AgentState> {
    const stream = agentStream(tenant, agentId);
    const { state } = await this.agents.load(stream);
    for (const proposal of state.proposals.toReversed()) {
      if (!(await this.isCommitted(tenant, proposal))) continue;
      const cause = { actor: proposal.changedBy, causation: proposal.causation };
      return (await this.agents.execute(stream, cause, (held) => adoptDraft(held, proposal.revision))).state;
    }
    return state;
  }

  async get(tenant: string, agentId: string): Promise<ExistingAgent> {
    return existingAgent(await this.load(tenant, agentId), agentId);
  }

  async change(caller: Caller, agentId: string, decide: Decide<AgentState, AgentEventType>) {
    await this.load(caller.tenant, agentId);
    return this.agents.execute(agentStream(caller.tenant, agentId), caller, decide);
  }

  /** A published version, or else the draft: the latest, or the one written at `revision`. */
  async version(
    tenant: string,
    agentId: string,
    { number, revision }: { number?: number; revision?: number },
  ): Promise<AgentVersion> {
    const state = await this.get(tenant, agentId);
    const at = async (version = state.revision) => ({
      agentId,
      revision: version,
      agent: version === state.revision ? state.draft : await this.draftAt(tenant, agentId, version),
    });
    if (number === undefined) return at(revision);
    const published = state.versions[number - 1];
    if (published) return { ...(await at(published.revision)), number };
    const advice = state.versions.length ? `The latest is ${state.versions.length}.` : 'Publish its draft first.';
    throw new Refusal('invalid', `\`${state.draft.name}\` has no version ${number}. ${advice}`);
  }

  /** The revision of the draft at that time, which is no earlier than the one that a push `pinned`. */
  async revisionAt(tenant: string, agentId: string, time: string, pinned = 0): Promise<number | undefined> {
    const stream = agentStream(tenant, agentId);
    let revision = pinned;
    // The answer is nearly always in the first few events, so the pages start small.
    for (let after = pinned, limit = 4; ; after += limit, limit *= 2) {
      const page = await this.log.read<AgentEventType>(stream, { after, limit });
      const earlier = page.filter((event) => event.time < time);
      for (const event of earlier) {
        if (event.type === 'AgentDrafted') revision = event.version;
        if (event.type === 'DraftAdopted') revision = Math.max(revision, event.data.revision);
      }
      if (earlier.length < limit) return revision || undefined;
    }
  }

  private async draftAt(tenant: string, agentId: string, revision: number): Promise<Agent> {
    const [event] = await this.log.read<AgentEventType>(agentStream(tenant, agentId), {
      after: revision - 1,
      limit: 1,
    });
    if (event?.type === 'AgentDrafted') return event.data.agent;
    if (event?.type === 'DraftProposed' && (await this.isCommitted(tenant, { ...event.data, revision })))
      return event.data.agent;
    throw new Refusal('invalid', `The agent has no draft at revision ${revision}.`);
  }

  private async isCommitted(
    tenant: string,
    { suiteId, suiteRevision, revision }: Pick<Proposal, 'suiteId' | 'suiteRevision' | 'revision'>,
  ): Promise<boolean> {
    const [event] = await this.log.read(suiteStream(tenant, suiteId), { after: suiteRevision - 1, limit: 1 });
    return event?.type === 'DraftPinned' && event.data.agentRevision === revision;
  }
}
