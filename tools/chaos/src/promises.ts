// What must hold whatever the faults were. Each function lists what it finds broken.
import { isDeepStrictEqual } from 'node:util';
import type { Schemas } from '@greenroom/sdk';
import { decidingAttempt } from '@greenroom/wording';
import { dialogueOf, isMeantToFail, type Call } from './cast.ts';
import type { Fault } from './faults.ts';
import type { WatchedRun } from './watched-run.ts';

type Conversation = Schemas['ConversationReport'];
type Attempt = Conversation['attempts'][number];

export interface Injected extends Pick<Fault, 'name' | 'splitsWork'> {
  from: number;
  /** When its last effects, such as a lease running out, are over. */
  until: number;
}

const MAX_ATTEMPTS = 3;

const lostATurn = ({ fault }: Attempt) => fault?.source === 'greenroom' && fault.kind === 'outage';

const reasonsOf = (attempt?: Attempt) =>
  [
    attempt?.fault?.message,
    ...(attempt?.criteria ?? []).map(({ outcome, reasoning }) => `[${outcome}] ${reasoning}`),
  ].join(' ');

/** A service is never sent a turn again, so faults in three attempts running leave no verdict. */
export const ranOutOfAttempts = ({ attempts, outcome }: Conversation): boolean =>
  outcome === 'unresolved' && attempts.length === MAX_ATTEMPTS && attempts.every(lostATurn);

/** An attempt may be settled again, but only with another seal, and only that finishes a run again. */
function factOf({ type, data }: Schemas['RunEvent'], previous?: Schemas['RunEvent']): string {
  if (type === 'RunFinished') return `${type} ${previous?.type === type ? previous.version - 1 : previous?.version}`;
  const { seal, attemptVersion } = data as { seal?: unknown; attemptVersion?: number };
  return JSON.stringify([type, data.attemptId, seal, attemptVersion]);
}

export function* brokenEvents(run: Pick<WatchedRun, 'id' | 'told'>, stored: Schemas['RunEvent'][]): Generator<string> {
  // A call that was held up can be recorded after the watcher has seen the run finish.
  const later = stored.slice(run.told.length);
  const isResealed = later.every(({ type }) => type === 'AttemptSettled' || type === 'RunFinished');
  if (!isDeepStrictEqual(run.told, stored.slice(0, run.told.length)) || !isResealed)
    yield `Run ${run.id} no longer holds exactly the events that were sent live.`;
  if (stored.some(({ version }, index) => version !== index + 1)) yield `Run ${run.id} has a gap or a repeat.`;
  const facts = stored.map((event, index) => factOf(event, stored[index - 1]));
  if (new Set(facts).size !== facts.length) yield `Run ${run.id} records something twice.`;
}

export function* brokenOutcomes(
  run: Pick<WatchedRun, 'id' | 'kind' | 'scenarioIds'>,
  { conversations, counts }: Pick<Schemas['Report'], 'conversations' | 'counts'>,
): Generator<string> {
  if (
    !isDeepStrictEqual(
      conversations.map(({ scenarioId }) => scenarioId),
      run.scenarioIds,
    )
  )
    yield `Run ${run.id} does not hold each of its conversations once.`;
  for (const [outcome, count] of Object.entries(counts)) {
    if (conversations.filter((one) => one.outcome === outcome).length !== count)
      yield `Run ${run.id} miscounts ${outcome}.`;
  }
  for (const conversation of conversations) {
    const { scenarioId: id, outcome, attempts } = conversation;
    if (run.kind !== 'chat' && ranOutOfAttempts(conversation)) continue;
    const last = decidingAttempt(conversation);
    const said = last?.transcript.filter(({ role }) => role === 'customer' || role === 'agent').map(({ text }) => text);
    // A violation that was seen fails an attempt even if a fault then cuts it short.
    const isCutShort = run.kind !== 'chat' && outcome === 'failed' && last && lostATurn(last);
    if (outcome !== (isMeantToFail(id) ? 'failed' : 'passed')) yield `${id} is ${outcome}: ${reasonsOf(last)}`;
    else if (!isCutShort && !isDeepStrictEqual(said, dialogueOf(run.kind, id)))
      yield `${id} has the wrong transcript: ${said?.join(' | ')}`;
    if (!attempts.slice(0, -1).every((attempt) => run.kind !== 'chat' && lostATurn(attempt)))
      yield `${id} was started again, though no turn was lost.`;
  }
}

export const repeatsIn = (calls: Call[]): number => calls.length - new Set(calls.map(({ step }) => step)).size;

/** For a conversation of one attempt: a fault costs it one call at most, and it never goes back to a recorded step. */
export function* brokenCalls(id: string, calls: Call[], faults: Injected[]): Generator<string> {
  const met = faults.filter(({ from, until }) => from <= calls.at(-1)!.at && until >= calls[0]!.at);
  const rewinds = calls.filter(({ step }, index) => calls.slice(0, index).some((earlier) => earlier.step > step));
  const story = `steps ${calls.map(({ step }) => step).join(' ')}; faults: ${met.map(({ name }) => name).join(', ')}`;
  if (repeatsIn(calls) > met.length) yield `${id} repeated more calls than it met faults (${story}).`;
  if (rewinds.length > met.filter(({ splitsWork }) => splitsWork).length)
    yield `${id} repeated a recorded step (${story}).`;
}

export function* brokenSessions(turns: string[]): Generator<string> {
  for (const [turn, times] of Map.groupBy(turns, (same) => same)) {
    if (times.length > 1) yield `A session was sent a turn ${times.length} times: ${turn}`;
  }
}

/** A reader of the feed hears of each start and finish in the runs' own streams once, and of nothing else. */
export function* brokenFeed(
  heard: Schemas['FeedItem'][],
  stored: Map<string, Schemas['RunEvent'][]>,
): Generator<string> {
  const topics: Record<string, string> = { RunStarted: 'run.started', RunFinished: 'run.finished' };
  const due = [...stored].flatMap(([runId, events]) =>
    events.flatMap(({ type, version }) => (topics[type] ? `${topics[type]} ${runId}@${version}` : [])),
  );
  const told = heard.map(({ type, runId, version }) => `${type} ${runId}@${version}`);
  for (const item of new Set([...due, ...told])) {
    const [times, wanted] = [told.filter((one) => one === item).length, Number(due.includes(item))];
    if (times !== wanted) yield `The feed's reader heard ${times} times of ${item}, instead of ${wanted}.`;
  }
}
