import { randomUUID } from 'node:crypto';
import { FaultError, type EventData, type Fault } from '@greenroom/contracts';
import { criteriaIn, type PlannedScenario, type ReferenceCall } from '@greenroom/definitions';
import { changesBetween, pathInWords, withChanges, type Change, type JsonObject } from '@greenroom/json';
import { changesIn, playCalls, sameCalls, WorldText, type LiveWorld } from '@greenroom/worlds';
import type { Journal } from '../conversation/journal.ts';
import { interruptedBy, type Ending } from '../conversation/next-move.ts';
import { sandboxFault, type SandboxClient } from './sandbox-client.ts';
import { recordableChanges, SandboxSession } from './sandbox-session.ts';

/** A start that differs by more from the run's first is stored whole. */
const MOST_START_CHANGES = 100_000;

const LOST_SESSION: Fault = {
  source: 'greenroom',
  kind: 'outage',
  message: 'Greenroom was interrupted. The sandbox may have acted on a call, so nothing was sent to it again.',
};

/** What the attempts of one run share. */
export interface RunSandbox {
  client: SandboxClient;
  /** The first starting state that this process found. Later ones are recorded as changes to it. */
  first?: { text: string; stored: WorldText };
}

export interface SandboxSetting {
  scenario: PlannedScenario;
  sessionId: string;
  date: string;
  journal: Journal;
  interruption: AbortController;
  store(state: WorldText): Promise<void>;
  /** The state that the attempt recorded as its start, if it came that far. */
  recordedStart(): Promise<JsonObject | undefined>;
  onUnclosed(error: unknown): void;
}

/** Records what an agent has done in the sandbox without Greenroom. */
export async function noteOutsideChanges(world: LiveWorld | undefined, journal: Journal): Promise<void> {
  const changes = world instanceof SandboxSession ? await world.catchUp() : [];
  if (changes.length) journal.record({ type: 'StateChanged', data: { turn: journal.state.turn.number, changes } });
}

const firstField = (changes: Change[]) => pathInWords(changes[0]!.path);

/** One attempt's use of a sandbox: a session for the conversation, and then one for each `endsLike`. One is open at a time. */
export class SandboxAttempt {
  constructor(
    private readonly sandbox: RunSandbox,
    private readonly setting: SandboxSetting,
  ) {}

  async play(converse: (world: LiveWorld) => Promise<Ending>): Promise<Ending> {
    const { journal } = this.setting;
    const leftOpen = journal.state.events.flatMap(({ type, data }) => (type === 'SandboxSessionOpened' ? data.id : []));
    for (const id of leftOpen) await this.close(id);
    const ending = leftOpen.length ? interruptedBy(LOST_SESSION) : await this.playAnew(converse);
    // After a fault they still show whether the agent had gone wrong, which a new attempt must not hide.
    const start = ending.fault?.kind === 'stopped' ? undefined : await this.setting.recordedStart();
    if (start) for (const calls of this.unplayedReferences()) await this.playReference(calls, start, !ending.fault);
    return ending;
  }

  private async playAnew(converse: (world: LiveWorld) => Promise<Ending>): Promise<Ending> {
    const { journal, sessionId, interruption } = this.setting;
    let ending: Ending | undefined;
    try {
      interruption.signal.throwIfAborted();
      return await this.inSession(sessionId, async (session) => {
        const start = session.state;
        await this.recordStart(session);
        await this.repeatCopiedCalls(session, start);
        ending = await converse(session);
        if (ending.fault?.kind !== 'stopped') await noteOutsideChanges(session, journal);
        return ending;
      });
    } catch (error) {
      if (!(error instanceof FaultError)) throw error;
      return interruptedBy(ending?.fault ?? error.fault);
    }
  }

  private async inSession<T>(sessionId: string, work: (session: SandboxSession) => Promise<T>): Promise<T> {
    const { client } = this.sandbox;
    const { scenario, journal, interruption } = this.setting;
    const { id: scenarioId, context = {}, state = {} } = scenario;
    const id = await client.open({ scenarioId, sessionId, context, state });
    try {
      journal.record({ type: 'SandboxSessionOpened', data: { id } });
      await journal.commit();
      // A fault that has ended the conversation does not keep the state from being read afterwards.
      const { signal } = interruption;
      const session = new SandboxSession(client, id, () => (signal.reason instanceof FaultError ? undefined : signal));
      await session.begin(this.sandbox.first);
      return await work(session);
    } finally {
      await this.close(id);
    }
  }

  private close(id: string): Promise<void> {
    return this.sandbox.client.close(id).catch((error: unknown) => this.setting.onUnclosed(error));
  }

  private async recordStart({ text, state }: SandboxSession): Promise<void> {
    const { journal, date } = this.setting;
    const whole = () => new WorldText(JSON.stringify(state));
    let { stored } = (this.sandbox.first ??= { text, stored: whole() });
    let changes = changesBetween(stored.state, state);
    if (JSON.stringify(changes).length > MOST_START_CHANGES) [stored, changes] = [whole(), []];
    await this.setting.store(stored);
    const opened = { stateId: stored.id, changes: changes.length ? changes : undefined, date, isSandbox: true };
    journal.record({ type: 'WorldOpened', data: opened });
  }

  /** A fork's new session has yet to see the calls of the turns that were copied. */
  private async repeatCopiedCalls(session: SandboxSession, start: JsonObject): Promise<void> {
    const { events } = this.setting.journal.state;
    const calls = events.flatMap(({ type, data }) =>
      type === 'ToolAnswered' && data.call.origin === 'sandbox' ? data.call : [],
    );
    for (const { name, input = {} } of calls) await session.call(name, input);
    const differences = await Promise.try(() =>
      changesBetween(withChanges(start, changesIn(events)), session.state),
    ).catch(() => changesIn(events));
    if (!differences.length) return;
    const message = `Given the earlier turns' calls again, the sandbox came to another state, at ${firstField(differences)}. Fork from turn 1.`;
    throw sandboxFault('rejected', message);
  }

  private unplayedReferences(): ReferenceCall[][] {
    const { scenario, journal } = this.setting;
    const known = journal.state.events.flatMap(({ type, data }) => (type === 'ReferencePlayed' ? [data.calls] : []));
    const playedBefore = known.length;
    const parts = scenario.criteria.flatMap((whole) => [...criteriaIn(whole)]);
    for (const { endsLike } of parts.map(({ criterion }) => criterion))
      if (endsLike?.length && !known.some((calls) => sameCalls(calls, endsLike))) known.push(endsLike);
    return known.slice(playedBefore);
  }

  /** After an outage it starts again in a new session, so no call is sent to one session twice. */
  private async playReference(calls: ReferenceCall[], start: JsonObject, mayRepeat: boolean): Promise<void> {
    const { scenario, journal } = this.setting;
    let result: Omit<EventData['ReferencePlayed'], 'calls'>;
    try {
      result = await this.inSession(randomUUID(), async (session) => {
        const differences = changesBetween(start, session.state);
        if (differences.length) {
          const message = `Two sessions of the scenario began in different states, at ${firstField(differences)}. Have the sandbox start each alike, or check \`state\` instead.`;
          throw sandboxFault('misbehaviour', message);
        }
        const errors = await playCalls(session, calls, scenario.toolResponses, { isReference: true });
        return { changes: recordableChanges(start, session.state), errors };
      });
    } catch (error) {
      if (!(error instanceof FaultError)) throw error;
      if (mayRepeat && error.fault.kind === 'outage') return this.playReference(calls, start, false);
      result = { errors: [], failure: error.message };
    }
    journal.record({ type: 'ReferencePlayed', data: { calls, ...result } });
  }
}
