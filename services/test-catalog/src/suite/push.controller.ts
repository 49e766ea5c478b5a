import { Controller } from '@nestjs/common';
import { MessagePattern } from '@nestjs/microservices';
import { DocumentStore } from '@greenroom/backend';
import {
  Catalog,
  type Answer,
  type Asked,
  type Caller,
  type PushedSuite,
  type PushRequest,
} from '@greenroom/contracts';
import { guidanceIfAny } from '@greenroom/definitions';
import { Secrets } from '@greenroom/secrets';
import { Concealer } from '../concealer.ts';
import { idFromName, ownAgentId } from '../names.ts';
import { Validation } from '../validation.ts';
import { AgentStore } from '../agent/agent-store.ts';
import { SuiteStore } from './suite-store.ts';
import { SuiteWorlds } from './suite-worlds.ts';
import { refuseAnotherFile, SUITE_SOURCES } from './push-source.ts';
import { changesOf, proposeDraft, push, seenUpTo, type Push } from './push.ts';

@Controller()
export class PushController {
  constructor(
    private readonly suites: SuiteStore,
    private readonly agents: AgentStore,
    private readonly concealer: Concealer,
    private readonly validation: Validation,
    private readonly secrets: Secrets,
    private readonly documents: DocumentStore,
    private readonly worlds: SuiteWorlds,
  ) {}

  @MessagePattern(Catalog.pushSuite)
  pushSuite({ caller, input }: Asked<typeof Catalog.pushSuite>): Answer<typeof Catalog.pushSuite> {
    return this.push(caller, input, input.pulled);
  }

  @MessagePattern(Catalog.overwriteSuite)
  overwriteSuite({ caller, input }: Asked<typeof Catalog.overwriteSuite>): Answer<typeof Catalog.overwriteSuite> {
    return this.push(caller, input, 'all');
  }

  /**
   * A push changes a suite, its agent and their keys, and the one commit to the suite's stream decides all three. What is
   * written before it has no effect without it, and whoever next loads the agent completes a push that crashed after it.
   */
  private async push(caller: Caller, { source = {}, ...suite }: PushRequest, seen: Push['seen']): Promise<PushedSuite> {
    const { tenant } = caller;
    const id = suite.id ?? idFromName(suite.name);
    const world = await this.worlds.prepare(caller, id, suite.world);
    const contents = await this.validation.ofSuite(tenant, suite, world.value.world);
    const [agent, models] = await Promise.all([
      this.concealer.agent(tenant, suite.agent),
      this.concealer.models(tenant, suite.models),
    ]);
    const described = {
      models: models.value,
      guidance: guidanceIfAny(suite.guidance),
      archived: false,
      ...world.value,
    };

    let agentId = ownAgentId(id);
    let outcome!: Omit<PushedSuite, 'id' | 'revision'>;
    const { head } = await this.secrets.saveWith(
      tenant,
      [...agent.keys, ...models.keys, ...world.keys],
      (addMissingKeys) =>
        this.suites.change(caller, id, async (state) => {
          agentId = state.description?.value.agentId ?? agentId;
          const events = push(state, { ...contents, description: { name: suite.name, agentId, ...described }, seen });
          const changes = changesOf(state, events);
          const { file, checkout } = source;
          const last = file && (await this.documents.get(tenant, SUITE_SOURCES, id))?.value;
          if (last) refuseAnotherFile(state, changes.scenarios, last, source, seenUpTo(seen, 'suite', state.revision));

          const proposal = { agent: agent.value, suiteId: id, suiteRevision: state.revision + events.length + 1 };
          const proposed = await this.agents.change(caller, agentId, (held) => proposeDraft(held, proposal, seen));
          await addMissingKeys();
          await world.store();
          // A copy that only tries another agent, or rewords a scenario, does not take the suite over.
          const { added, removed } = changes.scenarios;
          if (file && (!last || added.length || removed.length))
            await this.documents.update(tenant, SUITE_SOURCES, id, () => ({ file, checkout }));

          const agentChanged = proposed.events.length > 0;
          const agentRevision = proposed.events[0]?.version ?? proposed.state.revision;
          outcome = { agentRevision, changed: agentChanged || events.length > 0, agentChanged, ...changes };
          if (agentRevision !== state.pinnedDraft) events.push({ type: 'DraftPinned', data: { agentRevision } });
          return events;
        }),
    );
    // Loading the agent adopts the proposed draft.
    await this.agents.load(tenant, agentId);
    return { id, revision: head.version, ...outcome };
  }
}
