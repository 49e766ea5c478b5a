import { Controller } from '@nestjs/common';
import { MessagePattern } from '@nestjs/microservices';
import { EventLog } from '@greenroom/backend';
import { Suites, suiteStream, type Answer, type Asked } from '@greenroom/contracts';
import { guidanceIfAny } from '@greenroom/definitions';
import { Concealer } from '../concealer.ts';
import { idFromName } from '../names.ts';
import { newestFirst, searchFor } from '../paging.ts';
import { Store } from '../store.ts';
import { createSuite, editSuite, nameTaken, pull, standaloneContents, suiteView } from './edit-suite.ts';
import { existingSuite } from './suite-state.ts';

@Controller()
export class SuitesController {
  constructor(
    private readonly store: Store,
    private readonly concealer: Concealer,
    private readonly log: EventLog,
  ) {}

  @MessagePattern(Suites.create)
  async create({ caller, input }: Asked<typeof Suites.create>): Answer<typeof Suites.create> {
    const { tenant } = caller;
    const original = input.copyOf
      ? await this.store.fromSuite(tenant, input.copyOf, (state) => ({
          ...state.description.value,
          ...standaloneContents(state),
        }))
      : undefined;
    const { name, agentId = original!.agentId } = input;
    await this.store.agent(tenant, agentId);
    const { value: models, saveKeys } = await this.concealer.models(tenant, input.models ?? original?.models);
    const guidance = guidanceIfAny(input.guidance ?? original?.guidance);
    const id = idFromName(name);
    const { state } = await this.store.suites.execute(suiteStream(tenant, id), caller, async (held) => {
      const events = createSuite(held, { name, agentId, models, guidance, archived: false }, original);
      await saveKeys();
      return events;
    });
    return suiteView(id, existingSuite(state, id));
  }

  @MessagePattern(Suites.edit)
  async edit({ caller, input }: Asked<typeof Suites.edit>): Answer<typeof Suites.edit> {
    const { tenant } = caller;
    const { suiteId, name } = input;
    const { state } = await this.store.suites.execute(suiteStream(tenant, suiteId), caller, async (held) => {
      const suite = existingSuite(held, suiteId);
      const namesake = name && name !== suite.description.value.name ? idFromName(name) : suiteId;
      if (namesake !== suiteId && (await this.log.last(suiteStream(tenant, namesake)))) throw nameTaken(name!);
      const models = input.models && (await this.concealer.models(tenant, input.models));
      const events = editSuite(suite, { ...input, models: models?.value });
      await models?.saveKeys();
      return events;
    });
    return suiteView(suiteId, existingSuite(state, suiteId));
  }

  @MessagePattern(Suites.get)
  get({ caller, input: { suiteId } }: Asked<typeof Suites.get>): Answer<typeof Suites.get> {
    return this.store.fromSuite(caller.tenant, suiteId, (state) => suiteView(suiteId, state));
  }

  @MessagePattern(Suites.list)
  list({ caller, input }: Asked<typeof Suites.list>): Answer<typeof Suites.list> {
    const matches = searchFor(input.search);
    return this.store.list(suiteStream(caller.tenant, ''), input, async (suiteId) => {
      const suite = await this.get({ caller, input: { suiteId } });
      const { agentId = suite.agentId, archived = false } = input;
      return suite.agentId === agentId && suite.archived === archived && matches(suite.name, suite.id)
        ? suite
        : undefined;
    });
  }

  @MessagePattern(Suites.pull)
  pull({ caller, input: { suiteId } }: Asked<typeof Suites.pull>): Answer<typeof Suites.pull> {
    return this.store.withAgent(caller.tenant, suiteId, (state, agent) => pull(suiteId, state, agent));
  }

  @MessagePattern(Suites.changes)
  async changes({ caller, input }: Asked<typeof Suites.changes>): Answer<typeof Suites.changes> {
    const { after, last, next } = newestFirst(input, (await this.get({ caller, input })).revision);
    const events = last
      ? await this.log.read(suiteStream(caller.tenant, input.suiteId), { after, limit: last - after })
      : [];
    return {
      items: events
        .map(({ version, type, time, actor, data }) => ({ revision: version, type, time, actor, data }))
        .reverse(),
      next,
    };
  }
}
