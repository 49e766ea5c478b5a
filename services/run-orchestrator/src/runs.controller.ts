import { Controller } from '@nestjs/common';
import { MessagePattern } from '@nestjs/microservices';
import { Bus } from '@greenroom/backend';
import { Catalog, Runs, type Answer, type Asked, type Caller } from '@greenroom/contracts';
import { missingModels, type Model } from '@greenroom/definitions';
import { Refusal } from '@greenroom/errors';
import { conceal, ownerName, Secrets } from '@greenroom/secrets';
import { Settings } from '@greenroom/settings';
import { Quotas } from './quotas/quotas.ts';
import { withBaseUrl, withDefaults } from './default-models.ts';
import { RunStarter } from './run-starter.ts';
import { RunStore } from './run-store.ts';
import { cancel, rescore, retry } from './run/commands.ts';
import { estimate } from './run/estimate.ts';

@Controller()
export class RunsController {
  constructor(
    private readonly bus: Bus,
    private readonly store: RunStore,
    private readonly starter: RunStarter,
    private readonly quotas: Quotas,
    private readonly secrets: Secrets,
    private readonly settings: Settings,
  ) {}

  @MessagePattern(Runs.start)
  async start({ caller, input }: Asked<typeof Runs.start>): Answer<typeof Runs.start> {
    return { runId: await this.starter.startSuite(caller, input.suiteId, input) };
  }

  @MessagePattern(Runs.estimate)
  async estimate({ caller, input }: Asked<typeof Runs.estimate>): Answer<typeof Runs.estimate> {
    const preview = await this.bus.ask(
      Catalog.previewPlan,
      caller,
      await this.starter.select(caller, input.suiteId, input),
    );
    return estimate({ ...preview, models: withDefaults(preview.models, this.settings) }, input);
  }

  @MessagePattern(Runs.cancel)
  cancel({ caller, input }: Asked<typeof Runs.cancel>): Answer<typeof Runs.cancel> {
    return this.store.execute(caller, input.runId, (state) => cancel(state, caller.actor));
  }

  @MessagePattern(Runs.retry)
  async retry({ caller, input }: Asked<typeof Runs.retry>): Answer<typeof Runs.retry> {
    await this.quotas.admit(caller.tenant);
    return this.store.execute(caller, input.runId, (state) => retry(state, input.conversations));
  }

  @MessagePattern(Runs.rescore)
  async rescore({ caller, input }: Asked<typeof Runs.rescore>): Answer<typeof Runs.rescore> {
    const { runId, conversations, currentCriteria } = input;
    await this.quotas.admit(caller.tenant);
    const { run } = await this.store.load(caller.tenant, runId);
    if (currentCriteria && run.kind === 'comparison') {
      const reason = 'A comparison stays on its saved plan, so that other criteria cannot pass for a better agent.';
      throw new Refusal('invalid', `${reason} Start a new one to use today's.`);
    }
    const current = currentCriteria ? await this.currentPlan(caller, run.suiteId, run.planId) : undefined;
    const judge = input.judge ? await this.concealed(caller, runId, input.judge) : current?.judge;

    const entries = await this.store.entries(caller.tenant, current?.planId ?? run.planId);
    const needed = entries.flatMap(({ needs }) => needs.filter((role) => role === 'judge'));
    const problems = missingModels(needed, { judge: judge ?? run.models.judge });
    if (problems.length) throw new Refusal('invalid', 'The run cannot be rescored.', problems);
    await this.store.execute(caller, runId, (state) =>
      rescore(state, conversations, { planId: current?.planId, judge }),
    );
  }

  private async currentPlan(caller: Caller, suiteId: string, earlierPlanId: string) {
    const scenarios = (await this.store.entries(caller.tenant, earlierPlanId)).map(({ id }) => id);
    const { planId, models } = await this.bus.ask(Catalog.freezePlan, caller, { suiteId, scenarios });
    return { planId, judge: withDefaults(models, this.settings).judge };
  }

  private concealed({ tenant }: Caller, runId: string, given: Model): Promise<Model> {
    const judge = withBaseUrl(given, this.settings);
    const owner = ownerName(this.secrets, tenant, `run.${runId}.judge`, judge);
    return conceal(this.secrets, tenant, owner, judge.baseUrl ?? this.settings.OPENAI_BASE_URL, judge);
  }
}
