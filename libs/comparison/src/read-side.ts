import { hashOf, type EventLog } from '@greenroom/backend';
import {
  planStreamOf,
  runStream,
  type Conversation,
  type EventData,
  type NewEvent,
  type Run,
  type RunDefinition,
  type RunEventType,
  type StoredEvent,
} from '@greenroom/contracts';
import type { PlannedScenario } from '@greenroom/definitions';
import { evolveConversation, evolveRunView, isConversationEvent, type RunView } from '@greenroom/history';
import { readGuidance, remainingPages } from '@greenroom/queries';
import { firstVerdictOf, readJudgePrompts } from './counted-attempt.ts';
import { inFirstRound, type PlayedScenario, type Side } from './side.ts';

/** A run as its stream gives it. */
export interface RunResults {
  run: Run;
  definition: RunDefinition;
  /** By index. */
  conversations: Map<number, Conversation>;
  /** How it last finished with a verdict, even if it has been reopened since. */
  lastFinish?: EventData['RunFinished'];
  /** Attempts that were made after it was found to have regressed. No retry may undo that. */
  ignored: Set<string>;
}

/** Which events of a run to read. */
export interface Extent {
  /** The last stored one. Default: the latest. */
  version?: number;
  /** Further ones, which are not stored yet. */
  pending?: NewEvent<RunEventType>[];
}

export async function readResults(
  log: EventLog,
  tenant: string,
  runId: string,
  { version, pending = [] }: Extent = {},
): Promise<RunResults | undefined> {
  const stream = runStream(tenant, runId);
  if (log.erased.has(stream)) return undefined;
  const results: Omit<RunResults, 'run' | 'definition'> = { conversations: new Map(), ignored: new Set() };
  let started: StoredEvent<'RunStarted'> | undefined;
  let view: RunView | undefined;
  const take = (event: StoredEvent<RunEventType>) => {
    view = evolveRunView(view, event);
    if (event.type === 'RunStarted') started = event;
    if (event.type === 'RunFinished' && event.data.verdict) results.lastFinish = event.data;
    if (event.type === 'AttemptScheduled' && results.lastFinish?.verdict === 'regressed')
      results.ignored.add(event.data.attemptId);
    if (!isConversationEvent(event)) return;
    const { index } = event.data.conversation;
    results.conversations.set(index, evolveConversation(results.conversations.get(index), event));
  };
  for await (const page of log.pages<RunEventType>(stream, 0, version)) page.forEach(take);
  if (!started) return undefined;
  // The folds read an event's type and body, so any envelope of this stream will do.
  for (const event of pending) take({ ...started, ...event });
  return { ...results, run: view!.run, definition: started.data.run };
}

const fingerprintOf = (value: object) => hashOf(JSON.stringify(value));

function outlineOf({ name, group: _group, channels: _channels, criteria, ...played }: PlannedScenario) {
  const required = criteria.filter((criterion) => criterion.required !== false);
  // Plans from earlier releases lack the mark on shared criteria.
  const fingerprints = required.map(({ id, shared: _shared, required: _required, ...criterion }): [string, string] => [
    id,
    fingerprintOf(criterion),
  ]);
  return {
    name,
    fingerprint: fingerprintOf(played),
    criteria: new Map(fingerprints),
    isJudged: criteria.some(({ text }) => text),
  };
}

/** Nothing shows that an erased scenario was the same in another run, so it counts as changed. */
const erasedOutline = ({ id }: Run, name: string): ReturnType<typeof outlineOf> => ({
  name,
  fingerprint: `erased from ${id}`,
  criteria: new Map(),
  isJudged: false,
});

export type Outlines = Map<string, ReturnType<typeof outlineOf>>;

/** The scenarios as the run played them, by id, with the criteria by which it was last evaluated. */
export async function readOutlines(log: EventLog, tenant: string, run: Run): Promise<Outlines> {
  const outlines: Outlines = new Map();
  for (const planId of [run.planId, run.rescoredPlanId].filter((id) => id !== undefined)) {
    for await (const page of remainingPages(log, planStreamOf(tenant, run, planId))) {
      for (const scenario of page) {
        const outline = outlineOf(scenario);
        const { name, fingerprint } = outlines.get(scenario.id) ?? outline;
        outlines.set(scenario.id, { ...outline, name, fingerprint });
      }
    }
  }
  return outlines;
}

export async function readSide(
  log: EventLog,
  tenant: string,
  { run, conversations, ignored }: RunResults,
  { side, outlines, withReplays }: { side: number; outlines: Outlines; withReplays: boolean },
): Promise<Side> {
  const played = [...conversations.values()]
    .filter((conversation) => conversation.side === side && (withReplays || inFirstRound(run)(conversation)))
    .map((conversation) => ({ ...conversation, ...firstVerdictOf(conversation, ignored) }));
  const scenarios = Array.from(
    Map.groupBy(played, ({ scenarioId }) => scenarioId),
    async ([id, own]): Promise<[string, PlayedScenario]> => {
      const { isJudged, ...outline } = outlines.get(id) ?? erasedOutline(run, own[0]!.scenarioName);
      const judgePrompts = isJudged ? await readJudgePrompts(log, tenant, own) : undefined;
      return [id, { ...outline, judgePrompts, conversations: own }];
    },
  );
  return {
    run,
    side,
    scenarios: new Map(await Promise.all(scenarios)),
    guidance: await readGuidance(log, planStreamOf(tenant, run, run.planId)),
  };
}
