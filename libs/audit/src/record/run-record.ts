import { chain, EMPTY, type EventLog } from '@greenroom/backend';
import {
  attemptStream,
  evaluationStream,
  planStreamOf,
  runStream,
  sandboxStateStream,
  sharedTextStream,
  suiteStream,
  type RunEventType,
  type StoredEvent,
  type Stream,
} from '@greenroom/contracts';
import { onDay, type PlannedScenario, type SavedWorld } from '@greenroom/definitions';
import { Refusal } from '@greenroom/errors';
import { contentPages, contentStreamOf, dayOf, readScenarios, suiteTextStreamOf } from '@greenroom/queries';
import { Ledger, sealedBy, type Claim } from './ledger.ts';
import { FirstMentions } from './shared-texts.ts';
import { FirstWorldTexts } from './world-texts.ts';

const ATTEMPTS_AT_ONCE = 100;

/** One run's events in a log, as they stood at one event of the run. */
export class RunRecord {
  private erasures?: Promise<Map<string, StoredEvent>>;

  private constructor(
    readonly log: EventLog,
    readonly tenant: string,
    readonly runId: string,
    /** The last event of the run that this record includes. */
    readonly last: StoredEvent<RunEventType>,
    /** The version of the run's latest event. */
    readonly latest: number,
  ) {}

  static async read(log: EventLog, tenant: string, runId: string, at?: number): Promise<RunRecord> {
    const stream = runStream(tenant, runId);
    const latest = await log.last<RunEventType>(stream);
    if (!latest) throw new Refusal('not_found', `There is no run ${runId}.`);
    const [last] = at === undefined ? [latest] : await log.read<RunEventType>(stream, { after: at - 1, limit: 1 });
    if (!last) throw new Refusal('invalid', `The run has no event ${at}; it has 1 to ${latest.version}.`);
    return new RunRecord(log, tenant, runId, last, latest.version);
  }

  /** As the run played it: with its facts and dates filled in. */
  async scenario(planId: string, index: number): Promise<PlannedScenario> {
    const [scenario] = await readScenarios(this.log, this.planStream(planId), index, 1);
    if (!scenario) throw new Refusal('not_found', `Plan ${planId} has no scenario ${index}.`);
    return onDay(scenario, dayOf(await this.started()));
  }

  async started(): Promise<StoredEvent<'RunStarted'>> {
    return (await this.log.read<'RunStarted'>(runStream(this.tenant, this.runId), { limit: 1 }))[0]!;
  }

  private planStream(planId: string): Stream {
    return planStreamOf(this.tenant, { id: this.runId, signer: this.last.signer }, planId);
  }

  async *runEvents(): AsyncGenerator<StoredEvent<RunEventType>> {
    for await (const page of this.log.pages<RunEventType>(runStream(this.tenant, this.runId))) {
      for (const event of page) {
        yield event;
        if (event.version === this.last.version) return;
      }
    }
  }

  /**
   * In the order of an export: the run, its plans, and then each attempt and its evaluations as far as sealed, with the
   * shared texts and sandbox states that they are the first to name.
   */
  async *sealedEvents(): AsyncGenerator<StoredEvent> {
    const ledger = new Ledger();
    for await (const event of this.runEvents()) {
      ledger.take(event);
      yield event;
    }
    const worldTexts = new FirstWorldTexts();
    yield* this.planEvents(ledger.planIds, worldTexts);
    const attempts = [...ledger.claims];
    const mentions = new FirstMentions();
    for (let first = 0; first < attempts.length; first += ATTEMPTS_AT_ONCE) {
      const reads = attempts.slice(first, first + ATTEMPTS_AT_ONCE).map(([id, claims]) => this.sealed(id, claims));
      for (const events of await Promise.all(reads)) {
        yield* events;
        for (const id of mentions.in(events)) yield* await this.log.read(sharedTextStream(this.tenant, this.runId, id));
        for (const { id } of worldTexts.ofAttempt(events))
          yield* await this.log.read(sandboxStateStream(this.tenant, this.runId, id));
      }
    }
  }

  /** Each plan, followed by the scenarios and the world's texts that it is the first to name. */
  private async *planEvents(planIds: Iterable<string>, worldTexts: FirstWorldTexts): AsyncGenerator<StoredEvent> {
    const named = new Set<string>();
    for (const planId of planIds) {
      const plan = this.planStream(planId);
      const contents: (Stream & { scenarioId: string })[] = [];
      let suiteId = '';
      let world: SavedWorld | undefined;
      for await (const page of this.log.pages(plan)) {
        yield* page;
        for (const { type, data } of page) {
          if (type === 'PlanFrozen') ({ suiteId, world } = data);
          for (const entry of type === 'ScenariosListed' ? data.entries : []) {
            const stream = contentStreamOf(plan, suiteId, entry);
            if (!named.has(stream.stream)) contents.push({ ...stream, scenarioId: entry.scenarioId });
            named.add(stream.stream);
          }
        }
      }
      const orErased = async (index: number) => this.markOfErasure(suiteId, contents[index]!);
      for await (const page of contentPages(this.log, contents, orErased)) yield* page;
      for (const { id } of worldTexts.ofPlan(world))
        yield* await this.log.read(suiteTextStreamOf(await this.started(), id));
    }
  }

  /** What stands for a content that is gone, if its suite says that it was erased. */
  private async markOfErasure(
    suiteId: string,
    content: Stream & { scenarioId: string },
  ): Promise<StoredEvent | undefined> {
    const erasure = (await (this.erasures ??= this.readErasures(suiteId))).get(content.scenarioId);
    if (!erasure) return undefined;
    const { actor, causation, time, commit } = erasure;
    const mark = { type: 'EventErased', data: { type: 'ScenarioStored', hash: '' } } as const;
    return chain(content, EMPTY, [mark], { actor, causation, time, commit }).events[0];
  }

  private async readErasures(suiteId: string): Promise<Map<string, StoredEvent>> {
    const erasures = new Map<string, StoredEvent>();
    for await (const page of this.log.pages(suiteStream(this.tenant, suiteId)))
      for (const event of page) if (event.type === 'ScenarioErased') erasures.set(event.data.scenarioId, event);
    return erasures;
  }

  private async sealed(attemptId: string, claims: Claim[]): Promise<StoredEvent[]> {
    const { steps, evaluations } = sealedBy(claims);
    const streams = await Promise.all([
      this.log.read(attemptStream(this.tenant, attemptId), { limit: steps }),
      this.log.read(evaluationStream(this.tenant, attemptId), { limit: evaluations }),
    ]);
    return streams.flat();
  }
}
