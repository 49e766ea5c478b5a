import { Controller } from '@nestjs/common';
import { MessagePattern } from '@nestjs/microservices';
import {
  agentStream,
  Catalog,
  suiteStream,
  type Answer,
  type Asked,
  type Caller,
  type PushedSuite,
} from '@greenroom/contracts';
import { guidanceIfAny, type Suite } from '@greenroom/definitions';
import { Concealer } from '../concealer.ts';
import { idFromName, ownAgentId } from '../names.ts';
import { Reviews } from '../reviews.ts';
import { Store } from '../store.ts';
import { push, pushDraft, type Push } from './push.ts';

@Controller()
export class PushController {
  constructor(
    private readonly store: Store,
    private readonly concealer: Concealer,
    private readonly reviews: Reviews,
  ) {}

  @MessagePattern(Catalog.pushSuite)
  pushSuite({ caller, input }: Asked<typeof Catalog.pushSuite>): Answer<typeof Catalog.pushSuite> {
    return this.push(caller, input, input.pulled);
  }

  @MessagePattern(Catalog.overwriteSuite)
  overwriteSuite({ caller, input }: Asked<typeof Catalog.overwriteSuite>): Answer<typeof Catalog.overwriteSuite> {
    return this.push(caller, input, 'all');
  }

  private async push(caller: Caller, suite: Suite, seen: Push['seen']): Promise<PushedSuite> {
    const { tenant } = caller;
    const id = suite.id ?? idFromName(suite.name);
    const contents = await this.reviews.ofSuite(tenant, suite);
    const [agent, models] = await Promise.all([
      this.concealer.agent(tenant, suite.agent),
      this.concealer.models(tenant, suite.models),
    ]);

    let changed = false;
    const { head } = await this.store.suites.execute(suiteStream(tenant, id), caller, async (state) => {
      const agentId = state.description?.value.agentId ?? ownAgentId(id);
      const events = push(state, {
        ...contents,
        description: {
          name: suite.name,
          agentId,
          models: models.value,
          guidance: guidanceIfAny(suite.guidance),
          archived: false,
        },
        seen,
      });
      // The draft and the keys are written only once the suite's own changes are known to be acceptable.
      const draft = await this.store.agents.execute(agentStream(tenant, agentId), caller, async (held) => {
        const drafted = pushDraft(held, { agent: agent.value, suiteId: id, seen });
        await Promise.all([agent.saveKeys(), models.saveKeys()]);
        return drafted;
      });
      changed ||= events.length + draft.events.length > 0;
      const agentRevision = draft.state.revision;
      if (agentRevision !== state.pinnedDraft) events.push({ type: 'DraftPinned', data: { agentRevision } });
      return events;
    });
    return { id, revision: head.version, changed };
  }
}
