import { Controller } from '@nestjs/common';
import { MessagePattern } from '@nestjs/microservices';
import { DocumentStore, EventLog, hashOf } from '@greenroom/backend';
import {
  evaluationStream,
  planStreamOf,
  Results,
  runStream,
  type Answer,
  type Asked,
  type Conversation,
  type Run,
  type ScenarioChange,
} from '@greenroom/contracts';
import { comparable } from '@greenroom/definitions';
import { Refusal } from '@greenroom/errors';
import { readConversationReport, readGuidance, scenarioPages } from '@greenroom/queries';
import { conversationKey, CONVERSATIONS } from '../collections.ts';
import { conversationsByScenario } from '../conversations-of.ts';
import { RunProjector } from '../run-projector.ts';
import { standingOf } from '../standing.ts';
import { compare, type Side } from './compare.ts';
import { explanationOf } from './explanation.ts';
import { firstVerdictOf } from './first-verdict.ts';

const MOST_EXPLAINED = 50;
const SAME_AGENT_NOTICE =
  'Both sides have the same agent definition, so a change in the code behind its address cannot show here. Compare with an earlier run instead.';

@Controller()
export class ComparisonsController {
  constructor(
    private readonly log: EventLog,
    private readonly documents: DocumentStore,
    private readonly projector: RunProjector,
  ) {}

  @MessagePattern(Results.comparison)
  async comparison({ caller: { tenant }, input }: Asked<typeof Results.comparison>): Answer<typeof Results.comparison> {
    const run = await this.projector.catchUp(tenant, input.runId);
    const baselineRun = input.baselineRunId ? await this.projector.catchUp(tenant, input.baselineRunId) : undefined;
    if (!baselineRun && run.kind !== 'comparison') {
      throw new Refusal('invalid', `Run ${run.id} checked one version. Name a baseline run to compare it with.`);
    }
    if (baselineRun?.id === run.id) throw new Refusal('invalid', `Run ${run.id} cannot be its own baseline.`);
    const comparison = await compare(
      await (baselineRun ? this.lastSideOf(tenant, baselineRun) : this.sideOf(tenant, run, 0)),
      await this.lastSideOf(tenant, run),
    );
    if (!baselineRun && (await this.hasOneAgent(tenant, run))) comparison.notices.push(SAME_AGENT_NOTICE);
    const unclear = comparison.scenarios.filter(({ change }) => change === 'broken' || change === 'unresolved');
    await Promise.all(unclear.slice(0, MOST_EXPLAINED).map((scenario) => this.explain(tenant, run.id, scenario)));
    return comparison;
  }

  private async hasOneAgent(tenant: string, run: Run): Promise<boolean> {
    const [started] = await this.log.read<'RunStarted'>(runStream(tenant, run.id), { limit: 1 });
    return new Set(started?.data.run.versions.map(({ agent }) => JSON.stringify(agent))).size === 1;
  }

  private lastSideOf(tenant: string, run: Run): Promise<Side> {
    return this.sideOf(tenant, run, run.versions.length - 1);
  }

  private async sideOf(tenant: string, run: Run, side: number): Promise<Side> {
    const planned = await this.planned(tenant, run);
    let judgePrompt: string | undefined;
    const scenarios: Side['scenarios'] = new Map();
    for await (const played of conversationsByScenario(this.documents, tenant, run.id)) {
      const [{ scenarioId, scenarioName: name, scenarioIndex }] = played;
      const verdicts = played.filter((conversation) => conversation.side === side).map(firstVerdictOf);
      if (planned[scenarioIndex]!.isJudged) judgePrompt ??= await this.judgePromptOf(tenant, played[0]);
      scenarios.set(scenarioId, {
        ...standingOf(verdicts),
        name,
        ...planned[scenarioIndex]!,
        retried: verdicts.filter(({ isRetried }) => isRetried).length,
        revised: verdicts.filter(({ isRevised }) => isRevised).length,
      });
    }
    return {
      run,
      side,
      scenarios,
      judgePrompt,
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

  private async judgePromptOf(tenant: string, { attempts }: Conversation): Promise<string | undefined> {
    const latest = attempts.at(-1);
    const evaluation = latest && (await this.log.last<'AttemptEvaluated'>(evaluationStream(tenant, latest.id)));
    return evaluation?.data.judge?.promptVersion;
  }

  private async explain(tenant: string, runId: string, scenario: ScenarioChange): Promise<void> {
    const stored = await this.documents.get(tenant, CONVERSATIONS, conversationKey(runId, scenario.candidate.index));
    const report = stored && (await readConversationReport(this.log, tenant, stored.value));
    Object.assign(scenario, explanationOf(report?.attempts ?? []));
  }
}
