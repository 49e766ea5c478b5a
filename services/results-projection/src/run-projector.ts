import { Injectable } from '@nestjs/common';
import { EventLog } from '@greenroom/backend';
import { runStream, type Conversation, type Run, type RunEventType, type StoredEvent } from '@greenroom/contracts';
import { Refusal } from '@greenroom/errors';
import {
  evolveConversation,
  evolveRunView,
  isConversationEvent,
  type ConversationEvent,
  type RunView,
} from '@greenroom/history';
import { Batches } from '@greenroom/service-kit';
import {
  conversationKey,
  CONVERSATIONS,
  runRow,
  RUNS,
  SECOND_OPINIONS,
  SUITE_RUNS,
  suiteRunKey,
} from './collections.ts';
import type { ReadModels } from './generations/read-models.ts';

interface RunKey {
  models: ReadModels;
  runId: string;
}

/**
 * Folds the tail of a run's stream into its read models. It reads the log rather than what was delivered,
 * so order and repeats do not matter, and replicas can race: every write is guarded by the stream's version.
 */
@Injectable()
export class RunProjector {
  private readonly batches = new Batches<RunKey, Run>(([run]) => this.foldTail(run));

  constructor(private readonly log: EventLog) {}

  /** Brings the run up to date, also in the generation that is being rebuilt, and gives it. */
  async catchUp(models: ReadModels, runId: string): Promise<Run> {
    // Callers that arrive during one fold share the next, which sees every event committed before they called.
    const run = await this.batches.add(models.keyOf(runId), { models, runId });
    if (models.next) await this.catchUp(models.next, runId);
    return run;
  }

  /** Resolves when no catch-up that began earlier is still writing. */
  async whenIdle(current: ReadModels, runId: string): Promise<void> {
    await Promise.allSettled(current.withNext.map((models) => this.catchUp(models, runId)));
  }

  private async foldTail({ models, runId }: RunKey): Promise<Run> {
    const view = this.log.erased.has(runStream(models.tenant, runId))
      ? undefined
      : await this.latestView(models, runId);
    if (!view) throw new Refusal('not_found', `There is no run ${runId}.`);
    return view.run;
  }

  private async latestView(models: ReadModels, runId: string): Promise<RunView | undefined> {
    let view: RunView | undefined = (await models.get(RUNS, runId))?.value;
    for await (const events of this.log.pages<RunEventType>(runStream(models.tenant, runId), view?.run.version)) {
      view = await this.project(models, runId, view, events);
    }
    return view;
  }

  private async project(
    models: ReadModels,
    runId: string,
    before: RunView | undefined,
    events: StoredEvent<RunEventType>[],
  ) {
    const view = events.reduce<RunView | undefined>(evolveRunView, before)!;
    const { version } = view.run;
    const value = runRow(view);
    const byConversation = Map.groupBy(events.filter(isConversationEvent), (event) => event.data.conversation.index);
    await Promise.all([
      ...byConversation
        .entries()
        .map(([index, own]) => this.projectConversation(models, conversationKey(runId, index), own)),
      // An opened run's suite and number are another installation's, whatever has the same ones here.
      ...(view.run.signer
        ? []
        : [
            ...events.map((event) => this.projectOpinions(models, view.run.suiteId, event)),
            models.put(SUITE_RUNS, { key: suiteRunKey(view.run), version, value }),
            models.putOverview(view.run, events.at(-1)!.time),
          ]),
    ]);
    await models.put(RUNS, { key: runId, version, value });
    return view;
  }

  /** A first evaluation has no reviews. Any later one is written, since a rescore can also drop some. */
  private projectOpinions(models: ReadModels, suiteId: string, { type, data, version }: StoredEvent<RunEventType>) {
    if (type !== 'AttemptSettled' || data.seal.evaluation.version <= 1) return undefined;
    const value = { opinions: data.result.secondOpinions ?? [] };
    return models.put(SECOND_OPINIONS, { key: `${suiteId}/${data.attemptId}`, version, value });
  }

  private async projectConversation(models: ReadModels, key: string, events: ConversationEvent[]): Promise<void> {
    const [first] = events;
    const isNew =
      first?.type === 'ConversationSkipped' || (first?.type === 'AttemptScheduled' && first.data.trigger === 'first');
    const stored = isNew ? undefined : await models.get(CONVERSATIONS, key);
    const unseen = events.filter(({ version }) => version > (stored?.version ?? 0));
    const last = unseen.at(-1);
    if (!last) return;
    const value = unseen.reduce<Conversation | undefined>(evolveConversation, stored?.value)!;
    await models.put(CONVERSATIONS, { key, version: last.version, value });
  }
}
