import { Injectable } from '@nestjs/common';
import { DocumentStore, EventLog, streamKey } from '@greenroom/backend';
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

interface RunKey {
  tenant: string;
  runId: string;
}

/**
 * Folds the tail of a run's stream into its read models. It reads the log rather than what was delivered,
 * so order and repeats do not matter, and replicas can race: every write is guarded by the stream's version.
 */
@Injectable()
export class RunProjector {
  private readonly batches = new Batches<RunKey, Run>(([run]) => this.foldTail(run));

  constructor(
    private readonly log: EventLog,
    private readonly documents: DocumentStore,
  ) {}

  /** Those who ask while one catch-up is under way share the next, which sees all that they could have. */
  catchUp(tenant: string, runId: string): Promise<Run> {
    return this.batches.add(streamKey(runStream(tenant, runId)), { tenant, runId });
  }

  /** Resolves when no catch-up that began earlier is still writing. */
  async settled(tenant: string, runId: string): Promise<void> {
    await Promise.allSettled([this.catchUp(tenant, runId)]);
  }

  private async foldTail({ tenant, runId }: RunKey): Promise<Run> {
    const view = this.log.erased.has(runStream(tenant, runId)) ? undefined : await this.latestView(tenant, runId);
    if (!view) throw new Refusal('not_found', `There is no run ${runId}.`);
    return view.run;
  }

  private async latestView(tenant: string, runId: string): Promise<RunView | undefined> {
    let view: RunView | undefined = (await this.documents.get(tenant, RUNS, runId))?.value;
    for await (const events of this.log.pages<RunEventType>(runStream(tenant, runId), view?.run.version)) {
      view = await this.project(tenant, runId, view, events);
    }
    return view;
  }

  private async project(
    tenant: string,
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
        .map(([index, own]) => this.projectConversation(tenant, conversationKey(runId, index), own)),
      // An opened run's suite and number are another installation's, whatever has the same ones here.
      ...(view.run.signer
        ? []
        : [
            ...events.map((event) => this.projectOpinions(tenant, view.run.suiteId, event)),
            this.documents.put(tenant, SUITE_RUNS, { key: suiteRunKey(view.run), version, value }),
          ]),
    ]);
    await this.documents.put(tenant, RUNS, { key: runId, version, value });
    return view;
  }

  /** A first evaluation has no reviews. Any later one is written, since a rescore can also drop some. */
  private projectOpinions(tenant: string, suiteId: string, { type, data, version }: StoredEvent<RunEventType>) {
    if (type !== 'AttemptSettled' || data.seal.evaluation.version <= 1) return undefined;
    const value = { opinions: data.result.secondOpinions ?? [] };
    return this.documents.put(tenant, SECOND_OPINIONS, { key: `${suiteId}/${data.attemptId}`, version, value });
  }

  private async projectConversation(tenant: string, key: string, events: ConversationEvent[]): Promise<void> {
    const [first] = events;
    const isNew =
      first?.type === 'ConversationSkipped' || (first?.type === 'AttemptScheduled' && first.data.trigger === 'first');
    const stored = isNew ? undefined : await this.documents.get(tenant, CONVERSATIONS, key);
    const unseen = events.filter(({ version }) => version > (stored?.version ?? 0));
    const last = unseen.at(-1);
    if (!last) return;
    const value = unseen.reduce<Conversation | undefined>(evolveConversation, stored?.value)!;
    await this.documents.put(tenant, CONVERSATIONS, { key, version: last.version, value });
  }
}
