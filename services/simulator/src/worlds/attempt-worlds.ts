import { Injectable } from '@nestjs/common';
import { EventLog } from '@greenroom/backend';
import { FaultError, idOf, sandboxStateStream, type Caller, type StoredEvent } from '@greenroom/contracts';
import { hasOwnState, type PlannedScenario } from '@greenroom/definitions';
import { changesBetween, withPatch } from '@greenroom/json';
import { PerDocument } from '@greenroom/models';
import { Outbound } from '@greenroom/outbound';
import { dayOf, storeWorldText, worldTextsOf } from '@greenroom/queries';
import { reveal, Secrets } from '@greenroom/secrets';
import { Logger } from '@greenroom/service-kit';
import {
  LocalWorld,
  openingIn,
  type LiveWorld,
  type WorldScenario,
  type WorldText,
  type WorldTexts,
} from '@greenroom/worlds';
import type { Journal } from '../conversation/journal.ts';
import { interruptedBy, type Ending } from '../conversation/next-move.ts';
import { SandboxAttempt, type RunSandbox } from './sandbox-attempt.ts';
import { SandboxClient } from './sandbox-client.ts';

interface Attempt {
  caller: Caller;
  runStarted: StoredEvent<'RunStarted'>;
  scenario: PlannedScenario;
  sessionId: string;
  journal: Journal;
  interruption: AbortController;
}

type Converse = (world?: LiveWorld) => Promise<Ending>;

/** The world that Greenroom keeps for a conversation, if it has one. The first time, its start is recorded. */
export async function localWorldOf(
  journal: Journal,
  scenario: WorldScenario & Pick<PlannedScenario, 'state'>,
  texts: WorldTexts,
  date: string,
): Promise<LocalWorld | undefined> {
  if (!scenario.world && !hasOwnState(scenario)) return undefined;
  if (!openingIn(journal.state.events)) {
    const stateId = scenario.world?.stateId;
    const stored = stateId ? (await texts.ofSuite(stateId)).state : {};
    const changes = scenario.state && changesBetween(stored, withPatch(stored, scenario.state));
    journal.record({ type: 'WorldOpened', data: { stateId, changes, date } });
  }
  return LocalWorld.after(journal.state.events, scenario, texts);
}

/** Gives each attempt a world of its own, as its record has it so far. */
@Injectable()
export class AttemptWorlds {
  /** By the run's first event. Runs may share their `sandbox`, but each must store its own starting state. */
  private readonly sandboxes = new PerDocument<RunSandbox>();
  private readonly storing = new WeakMap<WorldText, Promise<void>>();

  constructor(
    private readonly log: EventLog,
    private readonly outbound: Outbound,
    private readonly secrets: Secrets,
    private readonly logger: Logger,
  ) {}

  async during(attempt: Attempt, converse: Converse): Promise<Ending> {
    const { runStarted, scenario, journal } = attempt;
    const texts = worldTextsOf(this.log, runStarted);
    if (scenario.world?.isSandbox) return this.inSandbox(attempt, texts, converse);
    return converse(await localWorldOf(journal, scenario, texts, dayOf(runStarted)));
  }

  private async inSandbox({ caller, runStarted, ...attempt }: Attempt, texts: WorldTexts, converse: Converse) {
    const { tenant } = caller;
    const runId = idOf(runStarted);
    const saved = runStarted.data.run.sandbox!;
    let sandbox: RunSandbox;
    try {
      sandbox = await this.sandboxes.get(tenant, runStarted, async () => ({
        client: new SandboxClient(this.outbound.for(tenant), await reveal(this.secrets, tenant, saved.url!, saved)),
      }));
    } catch (error) {
      if (error instanceof FaultError) return interruptedBy(error.fault);
      throw error;
    }
    const opening = () => attempt.journal.state.events.filter(({ type }) => type === 'WorldOpened');
    return new SandboxAttempt(sandbox, {
      ...attempt,
      date: dayOf(runStarted),
      store: (state) => this.storeOnce(caller, runId, state),
      recordedStart: async () => (await LocalWorld.after(opening(), attempt.scenario, texts))?.state,
      onUnclosed: (err) => this.logger.warn({ err, tenant, runId }, "a sandbox's session could not be closed"),
    }).play(converse);
  }

  private storeOnce(caller: Caller, runId: string, state: WorldText): Promise<void> {
    let stored = this.storing.get(state);
    if (!stored) {
      stored = storeWorldText(this.log, sandboxStateStream(caller.tenant, runId, state.id), state, caller);
      this.storing.set(state, stored);
      stored.catch(() => this.storing.delete(state));
    }
    return stored;
  }
}
