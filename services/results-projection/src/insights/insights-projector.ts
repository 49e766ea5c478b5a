import { Injectable } from '@nestjs/common';
import { sortable } from '@greenroom/backend';
import type { Conversation, Run, RunInsights } from '@greenroom/contracts';
import { standingOf } from '@greenroom/history';
import { KeyedMutex } from '@greenroom/service-kit';
import { INSIGHTS, SCENARIO_RESULTS, trendPrefix } from '../collections.ts';
import { conversationsByScenario, type ScenarioConversations } from '../conversations-of.ts';
import type { ReadModels } from '../generations/read-models.ts';
import { RunProjector } from '../run-projector.ts';
import { InsightsBuilder } from './insights-builder.ts';

const WRITES_AT_ONCE = 500;

/** A comparison's advice is about the candidate. Its replays were chosen for their results, and would skew the counts. */
const isDescribed = ({ side, repetition }: Conversation, run: Run) =>
  !run.mostConversations || (side === run.versions.length - 1 && repetition <= run.repetitions);

/** Computes a run's insights each time it finishes, and adds its scenarios' results to their trends. */
@Injectable()
export class InsightsProjector {
  private readonly mutex = new KeyedMutex();

  constructor(private readonly runs: RunProjector) {}

  /** The insights of an unfinished run are computed afresh each time, and not stored. */
  of(models: ReadModels, runId: string): Promise<RunInsights> {
    return this.mutex.run(models.keyOf(runId), async () => {
      const run = await this.runs.catchUp(models, runId);
      const stored = await models.get(INSIGHTS, runId);
      if (stored?.version === run.version) return stored.value;
      const value = await this.compute(models, run);
      if (run.status === 'finished') await models.put(INSIGHTS, { key: runId, version: run.version, value });
      return value;
    });
  }

  private async compute(models: ReadModels, run: Run): Promise<RunInsights> {
    const hasTrend = run.status === 'finished' && run.kind === 'suite' && !run.signer;
    const builder = new InsightsBuilder(run.repetitions);
    const unsaved: ScenarioConversations[] = [];
    const save = () => Promise.all(unsaved.splice(0).map((played) => this.addToTrend(models, run, played)));
    for await (const played of conversationsByScenario(models, run.id)) {
      const [first, ...rest] = played.filter((conversation) => isDescribed(conversation, run));
      if (first) builder.add([first, ...rest]);
      if (hasTrend && unsaved.push(played) === WRITES_AT_ONCE) await save();
    }
    await save();
    return builder.insights();
  }

  private addToTrend(
    models: ReadModels,
    { id, suiteId, number, version, startedAt }: Run,
    played: ScenarioConversations,
  ) {
    const { counts, index } = standingOf(played);
    return models.put(SCENARIO_RESULTS, {
      key: trendPrefix(suiteId, played[0].scenarioId) + sortable(number),
      version,
      value: { runId: id, runNumber: number, startedAt, counts, accuracy: counts.passed / played.length, index },
    });
  }
}
