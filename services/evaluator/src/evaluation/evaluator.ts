import { Injectable } from '@nestjs/common';
import { EventLog, headOf } from '@greenroom/backend';
import {
  addUsage,
  attemptStream,
  parseAttemptId,
  runStream,
  type AttemptEventType,
  type AttemptResult,
  type Caller,
  type JudgeRecord,
  type Rescore,
  type Verdict,
} from '@greenroom/contracts';
import type { PlannedScenario } from '@greenroom/definitions';
import { RequestRecorders } from '@greenroom/model-requests';
import { dayOf, RunReader, worldTextsOf } from '@greenroom/queries';
import {
  hasRejectedToolCall,
  judgedIn,
  mayHideViolation,
  recordingOf,
  RULES_VERSION,
  secondOpinionsIn,
  outcomeOfVerdicts,
  verdictsOf,
  withReviewsOf,
} from '@greenroom/scoring';
import { positionOfCause } from '@greenroom/service-kit';
import { endStateOf } from '@greenroom/worlds';
import { analyse } from '../judge/analyse.ts';
import { askJudge } from '../judge/ask-judge.ts';
import { aboutAgent } from '../judge/background.ts';
import { JudgeModels } from '../judge/judge-model.ts';
import { afterRescore } from './failed-rescore.ts';
import { latestIn, type Evaluation, type History } from './history.ts';
import { judgeAfterLateSteps, reviewsAfterLateSteps } from './late-steps.ts';
import { reviewsStillValid } from '../reviews/valid-reviews.ts';

export interface EvaluationTask {
  caller: Caller;
  attemptId: string;
  history: History;
  cancelled: AbortSignal;
}

/** Evaluates an attempt that has ended, from the log alone. */
@Injectable()
export class Evaluator {
  constructor(
    private readonly log: EventLog,
    private readonly runReader: RunReader,
    private readonly judges: JudgeModels,
    private readonly recorders: RequestRecorders,
  ) {}

  /** Evaluates the attempt as it was last evaluated, unless that already took in this version of its stream. */
  async catchUp(task: EvaluationTask, version: number): Promise<Evaluation | undefined> {
    const earlier = latestIn(task.history);
    if (!earlier) return this.evaluate(task);
    return earlier.evaluated.version < version ? this.evaluate(task, await this.lastRescore(task), earlier) : undefined;
  }

  async rescore(task: EvaluationTask, rescore: Rescore): Promise<Evaluation> {
    return afterRescore(latestIn(task.history), await this.evaluate(task, rescore));
  }

  /** `amended` is an evaluation by the same criteria and judge, from before a late request. */
  private async evaluate(
    { caller, attemptId, history, cancelled }: EvaluationTask,
    rescore: Rescore = {},
    amended?: Evaluation,
  ): Promise<Evaluation> {
    const { tenant } = caller;
    const { scenario, events, recording, background, judgeModel, basis } = await this.gather(
      tenant,
      attemptId,
      rescore,
    );
    const recorder = this.recorders.open(caller, parseAttemptId(attemptId).runId, events);
    const model = judgeModel && this.judges.open(tenant, judgeModel, cancelled, recorder);
    const judged = judgedIn(scenario.criteria, recording);
    const ask = async () => (model && judged.length ? askJudge(model, judged, recording, background) : undefined);

    const earlier = latestIn(history);
    const reviews = earlier ? await this.validReviews(tenant, earlier, scenario) : [];
    const hasGrown = earlier && earlier.evaluated.version < basis.evaluated.version;
    const verdictsBy = async (answers?: JudgeRecord) => {
      const found = await verdictsOf(scenario.criteria, recording, answers);
      return withReviewsOf(hasGrown ? reviewsAfterLateSteps(reviews, found) : reviews, found);
    };
    const judge = await (amended ? judgeAfterLateSteps({ earlier: amended, recording, verdictsBy, ask }) : ask());
    const verdicts = await verdictsBy(judge);
    const summary = outcomeOfVerdicts(verdicts);
    const fault = recording.fault ?? judge?.fault;
    const deservesAnalysis = model && summary.outcome === 'failed' && !fault;
    const analysis = !deservesAnalysis
      ? undefined
      : amended
        ? amended.result.analysis
        : await analyse(model, { ...summary, scenario, recording, background });

    const result: AttemptResult = {
      ...summary,
      endReason: recording.endReason,
      fault,
      mayHideViolation:
        Boolean(
          recording.fault && (judge?.fault ?? (await mayHideViolation(summary.unmet, scenario.criteria, recording))),
        ) || undefined,
      durationMs: recording.durationMs,
      usage: addUsage(earlier ? {} : recording.usage, model?.spent.calls ? { judge: model.spent } : {}),
      otherJudge: rescore.judge && { model: rescore.judge.model, price: rescore.judge.price },
      rejectedToolCall: hasRejectedToolCall(recording.transcript) || undefined,
      analysis,
      secondOpinions: secondOpinionsIn(verdicts, scenario.criteria),
    };
    await recorder.textsStored();
    return { attemptId, result, verdicts, judge, ...basis, rulesVersion: RULES_VERSION, requests: recorder.take() };
  }

  private async lastRescore({ caller, attemptId, history }: EvaluationTask): Promise<Rescore | undefined> {
    const run = runStream(caller.tenant, parseAttemptId(attemptId).runId);
    const tookEffect = history.filter(({ type, data }) => type !== 'AttemptEvaluated' || !data.result.rescoreFault);
    const cause = tookEffect.map(positionOfCause).findLast(({ stream }) => stream === run.stream);
    if (!cause) return undefined;
    const [requested] = await this.log.read(run, { after: cause.version - 1, limit: 1 });
    return requested?.type === 'RescoreRequested' ? requested.data.rescore : undefined;
  }

  private async gather(tenant: string, attemptId: string, rescore: Rescore) {
    const [started, events] = await Promise.all([
      this.runReader.runStarted(tenant, parseAttemptId(attemptId).runId),
      this.log.read<AttemptEventType>(attemptStream(tenant, attemptId)),
    ]);
    const { run } = started.data;
    const conversation = events.find((event) => event.type === 'AttemptStarted')?.data.conversation;
    if (!conversation) throw new Error(`Attempt ${attemptId} has not started.`);
    // A scenario that the other plan no longer holds keeps the criteria that it ran with.
    const { planId, scenarioIndex } =
      rescore.planId && rescore.scenarioIndex !== undefined
        ? { planId: rescore.planId, scenarioIndex: rescore.scenarioIndex }
        : { planId: run.planId, scenarioIndex: conversation.scenarioIndex };
    const scenario = await this.runReader.scenario(started, planId, scenarioIndex);
    // A rescore may bring other criteria, but the agent was given the context of the run's own plan.
    const played = await this.runReader.scenario(started, run.planId, conversation.scenarioIndex);
    const { context, history } = played;
    const world = await endStateOf(events, played, scenario.world, worldTextsOf(this.log, started));
    return {
      scenario,
      events,
      recording: recordingOf(events, world),
      background: {
        ...aboutAgent(run.versions[conversation.side]!.agent),
        date: dayOf(started),
        context,
        history,
        guidance: scenario.guidance?.judge,
      },
      judgeModel: rescore.judge ?? run.models.judge,
      basis: { planId, scenarioIndex, evaluated: headOf(events.at(-1)) },
    };
  }

  private async validReviews(tenant: string, earlier: Evaluation, now: PlannedScenario): Promise<Verdict[]> {
    if (!earlier.verdicts.some(({ review }) => review)) return [];
    const started = await this.runReader.runStarted(tenant, parseAttemptId(earlier.attemptId).runId);
    const then = await this.runReader.scenario(started, earlier.planId, earlier.scenarioIndex);
    return reviewsStillValid(earlier.verdicts, then, now);
  }
}
