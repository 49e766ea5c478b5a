// The checks of the state that a conversation leaves its world in.
import type { EvidenceKind, Step } from '@greenroom/contracts';
import type { ReferenceCall } from '@greenroom/definitions';
import {
  changesBetween,
  differenceInWords,
  fieldsInWords,
  isMatcher,
  isObject,
  sameJson,
  stateMismatches,
  valueAt,
  withRegexes,
  type Change,
  type Difference,
  type Json,
  type JsonObject,
} from '@greenroom/json';
import { byAbsence, seen, undecided, type CheckInput, type Checks, type EndState, type Finding } from './check.ts';

const MOST_NAMED = 3;
const NO_WORLD = 'This attempt was played without a world, so it has no state to check. Start a new run.';

const overlaps = (a: Change['path'], b: Change['path']) =>
  a.every((key, index) => index >= b.length || String(key) === String(b[index]));

/** Names the first fields that are wrong, and cites the steps that changed them. */
function unmet(mismatches: Difference[], { start }: EndState, transcript: Step[], note = ''): Finding {
  const named = mismatches.slice(0, MOST_NAMED);
  const more = mismatches.length - named.length;
  const reason =
    named.map((one) => `${differenceInWords(one, 'The state')}.`).join(' ') +
    (more ? ` ${more} more of its fields ${more > 1 ? 'differ' : 'differs'}.` : '') +
    note;
  const cited = transcript.filter(({ changes }) =>
    changes?.some((change) => named.some(({ path }) => overlaps(path, change.path))),
  );
  const isAstray = mismatches.some(({ path, actual }) => !sameJson(actual, valueAt(start, path)));
  return { ...byAbsence(false, reason, cited.slice(-MOST_NAMED)), isAstray };
}

/** Why the state may not show what a step did. */
function bypassIn({ call, step }: Step, { isSandbox }: EndState): string | undefined {
  if (call?.origin === 'simulated')
    return `${call.name} got a placeholder at step ${step}, so the state does not show what it would have done. Give it a saved response, or a function in the world's code.`;
  if (call?.origin !== 'observed' || isSandbox) return undefined;
  return `The agent ran ${call.name} itself at step ${step}, so the state does not show what it did. Send its calls through Greenroom, or use a sandbox.`;
}

const writesIn = (transcript: Step[]) => transcript.filter(({ changes }) => changes).slice(-MOST_NAMED);

/**
 * Makes a check of a function that decides on one state. The recorded state is not the whole truth if the agent made a
 * call that the world never ran, so no check passes unless it would also pass after such calls.
 */
const onEndState =
  <Value>(decide: (value: Value, state: JsonObject, world: EndState, input: CheckInput) => Promise<Finding>) =>
  async (value: Value, input: CheckInput): Promise<Finding> => {
    const { world, transcript } = input;
    if (!world) return undecided(NO_WORLD);
    const finding = await decide(value, world.state, world, input);
    if (finding.isUndecided || finding.isStateless) return finding;

    const bypassing = transcript.map((step) => bypassIn(step, world)).find(Boolean);
    if (bypassing) return { ...undecided(bypassing), isAstray: finding.isAstray };

    const neverRun = transcript.filter(({ call }) => call?.origin === 'unanswered');
    const [first] = neverRun;
    if (!finding.holds || !first) return finding;
    const about = `${first.text} was called at step ${first.step}${first.late ? ', after the end,' : ''} and never run.`;
    if (neverRun.some(({ call }) => !call!.input)) return undecided(`${about} Its inputs could not be read.`);
    const played = await world.fromEnd(neverRun.map(({ call }) => ({ tool: call!.name, with: call!.input })));
    if ('fault' in played) return undecided(`${about} It may have changed the state. ${played.fault}`);
    const then = await decide(value, played.state, world, input);
    if (then.holds) return finding;
    const reason = `${about} Had it been: ${then.reason}`;
    // A call that is not late may have been waiting for an approval that never came.
    const isBroken = !then.isUndecided && neverRun.every(({ late }) => late) && input.endReason !== 'interrupted';
    return isBroken ? seen(false, reason, [first]) : { ...undecided(reason), isAstray: then.isAstray };
  };

/** Code cannot tell a kind of step from the others without naming it. Any of it may count the tool calls. */
const evidenceReadBy = (code: string): EvidenceKind[] => [
  'speech',
  'tools',
  ...(/\broute\b/.test(code) ? ['routing' as const] : []),
  ...(/\bhandoff\b/.test(code) ? ['handoffs' as const] : []),
];

const callInWords = ({ tool, with: inputs }: ReferenceCall) =>
  inputs ? `${tool} with ${fieldsInWords(inputs)}` : tool;

/** Each innermost field under its whole path, as in `orders.7.status`. */
const byPath = (fields: JsonObject, above = ''): [string, Json][] =>
  Object.entries(fields).flatMap(([name, value]): [string, Json][] =>
    isObject(value) && !isMatcher(value) && Object.keys(value).length
      ? byPath(value, `${above}${name}.`)
      : [[above + name, value]],
  );

export const worldChecks = {
  state: {
    reads: 'tools',
    isOfState: true,
    inWords: (fields) => `leaves the state with ${fieldsInWords(Object.fromEntries(byPath(fields)))}`,
    run: onEndState(async (fields, state, world, { searchTexts, transcript }) => {
      const found = await withRegexes(searchTexts, (test) => [...stateMismatches(state, fields, test)]);
      if ('fault' in found) return undecided(found.fault);
      if (found.value.length) return unmet(found.value, world, transcript);
      return byAbsence(true, 'The final state has these fields.', writesIn(transcript));
    }),
  },

  endsLike: {
    reads: 'tools',
    isOfState: true,
    inWords: (calls) =>
      calls.length
        ? `leaves the state as after ${calls.map(callInWords).join(', then ')}`
        : 'leaves the state unchanged',
    run: onEndState(async (calls, state, world, { transcript }) => {
      const reference = await world.fromStart(calls);
      if ('fault' in reference) return undecided(`The calls of endsLike could not be run. ${reference.fault}`);
      const errors = reference.errors.slice(0, MOST_NAMED).join('; ');
      const note = errors && ` Of the calls of endsLike, these erred and changed nothing: ${errors}`;
      const mismatches = changesBetween(state, reference.state).map(({ path, before, after }) => ({
        path,
        expected: after,
        actual: before,
      }));
      if (mismatches.length) return unmet(mismatches, world, transcript, note);
      const reason = calls.length ? 'The final state is what these calls give.' : 'The state is unchanged.';
      return byAbsence(true, reason + note, writesIn(transcript));
    }),
  },

  check: {
    reads: 'tools',
    isOfState: true,
    inWords: (name) => `passes the check ${name}`,
    run: onEndState(async (name, state, world, { transcript }) => {
      const changes = changesBetween(world.start, state);
      const result = await world.runCheck(name, transcript, changes);
      if ('fault' in result) return undecided(result.fault);
      const { passed, reason = `${name} returned ${passed}.`, readsTranscript, readsState, code } = result;
      const atStart = passed ? undefined : await world.runCheck(name, [], []);
      return {
        ...byAbsence(passed, reason, writesIn(transcript)),
        isStateless: !readsState || world.isUnused,
        alsoReads: readsTranscript ? evidenceReadBy(code) : undefined,
        isAstray: atStart && ('fault' in atStart || atStart.passed || changes.length > 0),
      };
    }),
  },
} satisfies Partial<Checks>;
