import type { EndState, Played } from '@greenroom/checks';
import { FaultError } from '@greenroom/contracts';
import { hasOwnState, type ReferenceCall, type SavedWorld } from '@greenroom/definitions';
import { fitsIn, isObject, sameJson, withChanges, type Json } from '@greenroom/json';
import { callCode } from '@greenroom/world-code';
import { ruleKey } from './rules.ts';
import { LocalWorld, openingIn, playCalls, type AttemptEvents, type WorldScenario, type WorldTexts } from './world.ts';

const NEVER_PLAYED =
  'They were not played in the sandbox with this attempt, and only the sandbox knows what they give. Start a new run.';

/** The room that `fitsIn` needs for `{}`. */
const EMPTY = 5;

export const sameCalls = (a: readonly ReferenceCall[], b: readonly ReferenceCall[]): boolean =>
  sameJson(a as unknown as Json, b as unknown as Json);

/**
 * What the checks can learn of an attempt's world, from its events and the stored texts alone. `played` is the scenario
 * that it ran with. A rescore may bring another world, of which only the code's checks count.
 */
export async function endStateOf(
  events: AttemptEvents,
  played: WorldScenario,
  evaluatedBy: SavedWorld | undefined,
  texts: WorldTexts,
): Promise<EndState | undefined> {
  const opened = events.filter(({ type }) => type === 'WorldOpened');
  const first = await LocalWorld.after(opened, played, texts);
  if (!first) return undefined;
  const last = first.copy();
  last.follow(events);
  const isSandbox = Boolean(openingIn(opened)!.isSandbox);
  const canChange = isSandbox || first.tools.length > 0 || hasOwnState({ toolResponses: played.toolResponses });

  async function play(from: LocalWorld, calls: ReferenceCall[], how: Parameters<typeof playCalls>[3]): Promise<Played> {
    const world = from.copy();
    try {
      const errors = await playCalls(world, calls, played.toolResponses, how);
      return { state: world.state, errors };
    } catch (error) {
      if (!(error instanceof FaultError)) throw error;
      return { fault: error.message };
    }
  }

  function recorded(calls: ReferenceCall[]): Played {
    if (!calls.length) return { state: first!.state, errors: [] };
    const found = events.find(({ type, data }) => type === 'ReferencePlayed' && sameCalls(data.calls, calls));
    if (found?.type !== 'ReferencePlayed') return { fault: NEVER_PLAYED };
    const { changes = [], errors, failure } = found.data;
    return failure ? { fault: failure } : { state: withChanges(first!.state, changes), errors };
  }

  return {
    isSandbox,
    isUnused: !canChange && fitsIn(first.state, EMPTY),
    start: first.state,
    state: last.state,
    fromStart: async (calls) => (isSandbox ? recorded(calls) : play(first, calls, { isReference: true })),
    fromEnd: async (calls) =>
      isSandbox
        ? { fault: 'Only the sandbox knows what that gives.' }
        : play(last, calls, { served: servedIn(events) }),

    async runCheck(check, transcript, at) {
      const { codeId, checks = [] } = evaluatedBy ?? {};
      if (!codeId || !checks.includes(check)) return { fault: `The world's code has no check named ${check}.` };
      const { owner, stored, date } = first.source;
      const code = await texts.ofSuite(codeId);
      const changes = first.changes.concat(at);
      const job = { check, transcript, changes, startsAfter: first.changes.length, date, seed: played.id };
      const answer = await callCode({ owner, code, state: stored }, job);
      if ('failure' in answer) return { fault: `${check} ${answer.failure}.` };
      const { output, error, took } = answer;
      if (error !== undefined) return { fault: `${check} threw an error: ${error.slice(0, 500).toWellFormed()}` };
      const { passed, reason } = isObject(output) ? output : { passed: output, reason: undefined };
      // Anything else that is truthy, such as a message or a list of faults, may well have meant a failure.
      if (typeof passed !== 'boolean') return { fault: `${check} must return true, false or { passed, reason }.` };
      const words = typeof reason === 'string' ? reason.slice(0, 1000).toWellFormed() : undefined;
      const [readsTranscript, readsState] = [took.includes('transcript'), took.includes('state')];
      return { passed, reason: words, readsTranscript, readsState, code: code.text };
    },
  };
}

function servedIn(events: AttemptEvents): Map<string, number> {
  const keys = events.flatMap(({ type, data }) =>
    type === 'ToolAnswered' && data.rule !== undefined ? ruleKey(data.call.name, data.rule) : [],
  );
  return new Map(Array.from(Map.groupBy(keys, String), ([key, calls]) => [key, calls.length]));
}
