import type { EventLog } from '@greenroom/backend';
import {
  attemptStream,
  evaluationStream,
  planStreamOf,
  runStream,
  sandboxStateStream,
  sharedTextStream,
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
      const contents: Stream[] = [];
      let suiteId = '';
      let world: SavedWorld | undefined;
      for await (const page of this.log.pages(plan)) {
        yield* page;
        for (const { type, data } of page) {
          if (type === 'PlanFrozen') ({ suiteId, world } = data);
          for (const entry of type === 'ScenariosListed' ? data.entries : []) {
            const stream = contentStreamOf(plan, suiteId, entry);
            if (!named.has(stream.stream)) contents.push(stream);
            named.add(stream.stream);
          }
        }
      }
      for await (const page of contentPages(this.log, contents)) yield* page;
      for (const { id } of worldTexts.ofPlan(world))
        yield* await this.log.read(suiteTextStreamOf(await this.started(), id));
    }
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
