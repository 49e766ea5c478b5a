import { Controller } from '@nestjs/common';
import { MessagePattern } from '@nestjs/microservices';
import { EventLog, hashOf } from '@greenroom/backend';
import {
  planStreamOf,
  Results,
  runStream,
  type Answer,
  type Asked,
  type Comparison,
  type Run,
  type ScenarioChange,
} from '@greenroom/contracts';
import { comparable } from '@greenroom/definitions';
import { Refusal } from '@greenroom/errors';
import { readConversationReport, readGuidance, scenarioPages } from '@greenroom/queries';
import { conversationKey, CONVERSATIONS } from '../collections.ts';
import { conversationsByScenario } from '../conversations-of.ts';
import { Generations } from '../generations/generations.ts';
import type { ReadModels } from '../generations/read-models.ts';
import { RunProjector } from '../run-projector.ts';
import { standingOf } from '../standing.ts';
import { compare, type Side } from './compare.ts';
import { explanationOf, firstVerdictOf, readJudgePrompts, type FirstVerdict } from './counted-attempt.ts';

const MAX_EXPLAINED = 50;
const SAME_AGENT_NOTICE =
  'Both sides have the same agent definition, so a change in the code behind its address cannot show here. Compare with an earlier run instead.';

@Controller()
export class ComparisonsController {
  constructor(
    private readonly log: EventLog,
    private readonly generations: Generations,
    private readonly projector: RunProjector,
  ) {}

  @MessagePattern(Results.comparison)
  comparison({ caller, input }: Asked<typeof Results.comparison>): Answer<typeof Results.comparison> {
    return this.generations.use(caller.tenant, (models) => this.compareIn(models, input));
  }

  private async compareIn(models: ReadModels, input: Asked<typeof Results.comparison>['input']): Promise<Comparison> {
    const { tenant } = models;
    const run = await this.projector.catchUp(models, input.runId);
    const baselineRun = input.baselineRunId ? await this.projector.catchUp(models, input.baselineRunId) : undefined;
    if (!baselineRun && run.kind !== 'comparison') {
      throw new Refusal('invalid', `Run ${run.id} checked one version. Name a baseline run to compare it with.`);
    }
    if (baselineRun?.id === run.id) throw new Refusal('invalid', `Run ${run.id} cannot be its own baseline.`);
    const comparison = await compare(
      await (baselineRun ? this.lastSideOf(models, baselineRun) : this.sideOf(models, run, 0)),
      await this.lastSideOf(models, run),
    );
    if (!baselineRun && (await this.hasOneAgent(tenant, run))) comparison.notices.push(SAME_AGENT_NOTICE);
    const unclear = comparison.scenarios.filter(({ change }) => change === 'broken' || change === 'unresolved');
    await Promise.all(unclear.slice(0, MAX_EXPLAINED).map((scenario) => this.explain(models, run.id, scenario)));
    return comparison;
  }

  private async hasOneAgent(tenant: string, run: Run): Promise<boolean> {
    const [started] = await this.log.read<'RunStarted'>(runStream(tenant, run.id), { limit: 1 });
    return new Set(started?.data.run.versions.map(({ agent }) => JSON.stringify(agent))).size === 1;
  }

  private lastSideOf(models: ReadModels, run: Run): Promise<Side> {
    return this.sideOf(models, run, run.versions.length - 1);
  }

  private async sideOf(models: ReadModels, run: Run, side: number): Promise<Side> {
    const { tenant } = models;
    const planned = await this.planned(tenant, run);
    const scenarios: Side['scenarios'] = new Map();
    const judged: [scenarioId: string, FirstVerdict[]][] = [];
    for await (const played of conversationsByScenario(models, run.id)) {
      const [{ scenarioId, scenarioName: name, scenarioIndex }] = played;
      const verdicts = played.filter((conversation) => conversation.side === side).map(firstVerdictOf);
      const { fingerprint, isJudged } = planned[scenarioIndex]!;
      if (isJudged) judged.push([scenarioId, verdicts]);
      scenarios.set(scenarioId, {
        ...standingOf(verdicts),
        name,
        fingerprint,
        retried: verdicts.filter(({ isRetried }) => isRetried).length,
        revised: verdicts.filter(({ isRevised }) => isRevised).length,
      });
    }
    const prompts = judged.map(async ([id, verdicts]) => {
      scenarios.get(id)!.judgePrompts = await readJudgePrompts(this.log, tenant, verdicts);
    });
    await Promise.all(prompts);
    return {
      run,
      side,
      scenarios,
      guidance: await readGuidance(this.log, planStreamOf(tenant, run, run.planId)),
    };
  }

  /** A name is only a label, so it is no part of a fingerprint. */
  private async planned(tenant: string, run: Run) {
    const planned: { fingerprint: string; isJudged: boolean }[] = [];
    for await (const page of scenarioPages(this.log, planStreamOf(tenant, run, run.planId))) {
      for (const scenario of page) {
        const fingerprint = hashOf(JSON.stringify({ ...comparable(scenario), name: undefined }));
        planned.push({ fingerprint, isJudged: scenario.criteria.some(({ text }) => text) });
      }
    }
    return planned;
  }

  private async explain(models: ReadModels, runId: string, scenario: ScenarioChange): Promise<void> {
    const stored = await models.get(CONVERSATIONS, conversationKey(runId, scenario.candidate.index));
    const report = stored && (await readConversationReport(this.log, models.tenant, stored.value));
    Object.assign(scenario, explanationOf(report?.attempts ?? []));
  }
}
