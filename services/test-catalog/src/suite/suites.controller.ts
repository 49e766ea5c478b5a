import { Controller } from '@nestjs/common';
import { MessagePattern } from '@nestjs/microservices';
import { EventLog } from '@greenroom/backend';
import { Suites, suiteStream, type Answer, type Asked, type Caller } from '@greenroom/contracts';
import { guidanceIfAny } from '@greenroom/definitions';
import { Secrets, type NewSecret } from '@greenroom/secrets';
import type { Decide } from '@greenroom/service-kit';
import { Concealer } from '../concealer.ts';
import { idFromName } from '../names.ts';
import { newestFirst, pageOfStreams, searchFor } from '../paging.ts';
import { AgentStore } from '../agent/agent-store.ts';
import { SuiteStore } from './suite-store.ts';
import { SuiteWorlds } from './suite-worlds.ts';
import { createSuite, editSuite, nameTaken, pull, standaloneContents, suiteView } from './edit-suite.ts';
import { ScenarioContents } from './scenario-contents.ts';
import { existingSuite, type SuiteEventType, type SuiteState } from './suite-state.ts';

@Controller()
export class SuitesController {
  constructor(
    private readonly suites: SuiteStore,
    private readonly agents: AgentStore,
    private readonly concealer: Concealer,
    private readonly secrets: Secrets,
    private readonly contents: ScenarioContents,
    private readonly log: EventLog,
    private readonly worlds: SuiteWorlds,
  ) {}

  @MessagePattern(Suites.create)
  async create({ caller, input }: Asked<typeof Suites.create>): Answer<typeof Suites.create> {
    const { tenant } = caller;
    const original = input.copyOf
      ? await this.suites.read(tenant, input.copyOf, (state) => ({
          ...state.description.value,
          ...standaloneContents(state),
        }))
      : undefined;
    const { name, agentId = original!.agentId } = input;
    await this.agents.get(tenant, agentId);
    const { value: models, keys } = await this.concealer.models(tenant, input.models ?? original?.models);
    const guidance = guidanceIfAny(input.guidance ?? original?.guidance);
    const id = idFromName(name);
    const world = await this.worlds.prepare(
      caller,
      id,
      original && (await this.worlds.read(tenant, input.copyOf!, original)),
    );
    const description = { name, agentId, models, guidance, archived: false, ...world.value };
    return this.change(caller, id, keys, async (held) => {
      const events = createSuite(held, description, original);
      await world.store();
      return events;
    });
  }

  @MessagePattern(Suites.edit)
  async edit({ caller, input }: Asked<typeof Suites.edit>): Answer<typeof Suites.edit> {
    const { tenant } = caller;
    const { suiteId, name } = input;
    const models = input.models && (await this.concealer.models(tenant, input.models));
    const world = input.world && (await this.worlds.prepare(caller, suiteId, input.world));
    return this.change(caller, suiteId, [...(models?.keys ?? []), ...(world?.keys ?? [])], async (held) => {
      const suite = existingSuite(held, suiteId);
      const namesake = name && name !== suite.description.value.name ? idFromName(name) : suiteId;
      if (namesake !== suiteId && (await this.suites.findSummary(tenant, namesake))) throw nameTaken(name!);
      const events = editSuite(suite, { ...input, models: models?.value }, world?.value);
      await world?.store();
      return events;
    });
  }

  @MessagePattern(Suites.get)
  get({ caller, input: { suiteId } }: Asked<typeof Suites.get>): Answer<typeof Suites.get> {
    return this.suites.summary(caller.tenant, suiteId);
  }

  @MessagePattern(Suites.list)
  list({ caller, input }: Asked<typeof Suites.list>): Answer<typeof Suites.list> {
    const matches = searchFor(input.search);
    return pageOfStreams(this.log, suiteStream(caller.tenant, ''), input, async (suiteId) => {
      const suite = await this.suites.findSummary(caller.tenant, suiteId);
      if (!suite) return undefined;
      const { agentId = suite.agentId, archived = false } = input;
      return suite.agentId === agentId && suite.archived === archived && matches(suite.name, suite.id)
        ? suite
        : undefined;
    });
  }

  @MessagePattern(Suites.pull)
  async pull({ caller: { tenant }, input: { suiteId } }: Asked<typeof Suites.pull>): Answer<typeof Suites.pull> {
    const [file, description] = await this.suites.readWithAgent(
      tenant,
      suiteId,
      (state, agent) => [pull(suiteId, state, agent), state.description.value] as const,
    );
    const world = await this.worlds.read(tenant, suiteId, description);
    return world ? { ...file, world } : file;
  }

  @MessagePattern(Suites.world)
  async world({ caller: { tenant }, input: { suiteId } }: Asked<typeof Suites.world>): Answer<typeof Suites.world> {
    return (await this.worlds.read(tenant, suiteId, await this.suites.summary(tenant, suiteId))) ?? {};
  }

  @MessagePattern(Suites.changes)
  async changes({ caller, input }: Asked<typeof Suites.changes>): Answer<typeof Suites.changes> {
    const { after, last, next } = newestFirst(input, (await this.get({ caller, input })).revision);
    const stream = suiteStream(caller.tenant, input.suiteId);
    const events = await this.contents.decode(
      stream,
      last ? await this.log.read(stream, { after, limit: last - after }) : [],
    );
    return {
      items: events
        .map(({ version, type, time, actor, data }) => ({ revision: version, type, time, actor, data }))
        .reverse(),
      next,
    };
  }

  private change(caller: Caller, suiteId: string, keys: NewSecret[], decide: Decide<SuiteState, SuiteEventType>) {
    return this.secrets.saveWith(caller.tenant, keys, async (addMissingKeys) => {
      const { state } = await this.suites.change(caller, suiteId, async (held, head) => {
        const events = await decide(held, head);
        await addMissingKeys();
        return events;
      });
      return suiteView(suiteId, existingSuite(state, suiteId));
    });
  }
}
