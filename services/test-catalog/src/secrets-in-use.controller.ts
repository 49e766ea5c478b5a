import { Controller } from '@nestjs/common';
import { MessagePattern } from '@nestjs/microservices';
import { EventLog } from '@greenroom/backend';
import { Catalog, idOf, pointStream, type Answer, type Asked } from '@greenroom/contracts';
import { secretNamesIn } from '@greenroom/secrets';
import { AgentStore } from './agent/agent-store.ts';
import { SuiteStore } from './suite/suite-store.ts';

@Controller()
export class SecretsInUseController {
  constructor(
    private readonly agents: AgentStore,
    private readonly suites: SuiteStore,
    private readonly log: EventLog,
  ) {}

  @MessagePattern(Catalog.secretsInUse)
  async list({ caller }: Asked<typeof Catalog.secretsInUse>): Answer<typeof Catalog.secretsInUse> {
    const names = new Set<string>();
    for await (const holder of this.holders(caller.tenant)) for (const name of secretNamesIn(holder)) names.add(name);
    return [...names];
  }

  /** Every agent and model that a new run can take without naming an earlier revision. An archived suite's count too. */
  private async *holders(tenant: string): AsyncGenerator<object> {
    for await (const stream of this.log.allStreams(tenant, 'agent/')) {
      const { draft, versions } = await this.agents.load(tenant, idOf(stream));
      if (draft) yield draft;
      for (const { number } of versions) yield this.agents.version(tenant, idOf(stream), { number });
    }
    for await (const stream of this.log.allStreams(tenant, 'suite/')) {
      const { models, sandbox } = (await this.suites.findSummary(tenant, idOf(stream))) ?? {};
      yield { models, sandbox };
      yield* this.log.pages(pointStream(tenant, idOf(stream)));
    }
  }
}
