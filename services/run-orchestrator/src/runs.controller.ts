import { Controller } from '@nestjs/common';
import { MessagePattern } from '@nestjs/microservices';
import { Bus } from '@greenroom/backend';
import { Catalog, Runs, type Answer, type Asked, type Caller } from '@greenroom/contracts';
import { missingModels, type Model } from '@greenroom/definitions';
import { Refusal } from '@greenroom/errors';
import { conceal, ownerName, Secrets } from '@greenroom/secrets';
import { Settings } from '@greenroom/settings';
import { Tariffs } from './billing/tariffs.ts';
import { Quotas } from './quotas/quotas.ts';
import { withBaseUrl, withDefaults } from './default-models.ts';
import { RunStarter } from './run-starter.ts';
import { RunStore } from './run-store.ts';
import { cancel, rescore, retry } from './run/commands.ts';
import type { RunState } from './run/state.ts';

/** The command line cannot give a price, so the run's own judge keeps its price when it is named again. */
const pricedLike = (own: Model | undefined, judge: Model): Model =>
  own?.model === judge.model && own.baseUrl === judge.baseUrl ? { ...judge, price: judge.price ?? own.price } : judge;

@Controller()
export class RunsController {
  constructor(
    private readonly bus: Bus,
    private readonly store: RunStore,
    private readonly starter: RunStarter,
    private readonly quotas: Quotas,
    private readonly tariffs: Tariffs,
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
    return this.starter.estimate(preview, input);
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
    const state = await this.store.load(caller.tenant, runId);
    const { run } = state;
    if (currentCriteria && run.kind === 'comparison') {
      const reason = 'A comparison stays on its saved plan, so that other criteria cannot pass for a better agent.';
      throw new Refusal('invalid', `${reason} Start a new one to use today's.`);
    }
    const current = currentCriteria ? await this.currentPlan(caller, state, conversations) : undefined;
    const given = input.judge && (await this.concealed(caller, runId, input.judge));
    const chosen = given ? pricedLike(run.models.judge, given) : current?.judge;
    const judge = chosen && { ...chosen, price: chosen.price ?? (await this.tariffs.listPrice('judge', chosen)) };

    const plans = [run.planId, current?.planId].filter((planId) => planId !== undefined);
    const entries = await Promise.all(plans.map((planId) => this.store.entries(caller.tenant, planId)));
    // Where both plans have a scenario, the later one counts.
    const judged = [...new Map(entries.flat().map((entry) => [entry.id, entry])).values()];
    const needed = judged.flatMap(({ needs }) => needs.filter((role) => role === 'judge'));
    const problems = missingModels(needed, { judge: judge ?? run.models.judge });
    if (run.budget?.usd !== undefined && needed.length && judge && !judge.price) {
      const message = 'The run has a budget in dollars, so its judge needs a `price`.';
      problems.push({ code: 'incomplete', path: ['judge', 'price'], message });
    }
    if (problems.length) throw new Refusal('invalid', 'The run cannot be rescored.', problems);
    await this.store.execute(caller, runId, (latest) =>
      rescore(latest, conversations, { planId: current?.planId, judge }),
    );
  }

  /** The suite's judge, and a plan of the scenarios whose criteria have changed, if that bears on this rescore. */
  private async currentPlan(caller: Caller, state: RunState, chosen?: number[]) {
    const { run, rescorePlanId } = state;
    const lineup = await this.store.lineup(caller.tenant, state);
    const indexes = run.only ? [0] : chosen?.filter((index) => index < run.total);
    const scenarios = indexes?.map((index) => lineup.at(index).scenarioId);
    const request = { suiteId: run.suiteId, planId: run.planId, scenarios, agent: run.versions.at(-1)!.agent };
    const { planId, models } = await this.bus.ask(Catalog.freezeChanges, caller, request);
    const changed = planId ? await this.store.places(caller.tenant, planId) : undefined;
    const bears = !scenarios || planId === rescorePlanId || scenarios.some((id) => changed?.has(id));
    return { planId: bears ? planId : undefined, judge: withDefaults(models, this.settings).judge };
  }

  private concealed({ tenant }: Caller, runId: string, given: Model): Promise<Model> {
    const judge = withBaseUrl(given, this.settings);
    const owner = ownerName(this.secrets, tenant, `run.${runId}.judge`, judge);
    return conceal(this.secrets, tenant, owner, judge.baseUrl ?? this.settings.OPENAI_BASE_URL, judge);
  }
}
