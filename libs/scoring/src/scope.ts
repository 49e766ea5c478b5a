// The part of a conversation that a criterion's checks read, when `turn` or `until` narrows it.
import { checksOf, conditionInWords, type BoundCheck, type Citation, type Finding } from '@greenroom/checks';
import type { Step } from '@greenroom/contracts';
import { criteriaIn, type Criterion } from '@greenroom/definitions';
import type { Basis } from './gap-rule.ts';
import { isInterrupted, onTime, type Recording } from './recording.ts';
import { unresolved, type Ruling } from './ruling.ts';

export type RunCheck = (check: BoundCheck, recording: Recording) => Finding | Promise<Finding>;

/** The steps that a criterion's checks read, and what a finding in them comes to. */
interface Scope {
  recording: Recording;
  rule(finding: Finding, basis: Basis): Ruling;
}

export async function scopeOf({ turn, until }: Criterion, run: RunCheck, whole: Scope): Promise<Scope> {
  const scope = until ? await untilMet(until, run, whole) : whole;
  return turn === undefined ? scope : oneTurn(turn, whole.recording, scope);
}

function oneTurn(turn: NonNullable<Criterion['turn']>, whole: Recording, outer: Scope): Scope {
  // The first is turn 0 if the agent opens the conversation.
  const [first, last] = [whole.transcript[0]?.turn ?? 1, onTime(whole).transcript.at(-1)?.turn ?? 1];
  const number = typeof turn === 'number' ? turn : { first, last }[turn];
  const { transcript, replyTimesMs, endReason } = outer.recording;
  const wasReached = whole.transcript.some((step) => step.turn === number);
  return {
    recording: {
      ...outer.recording,
      transcript: transcript.filter((step) => step.turn === number),
      replyTimesMs: new Map(replyTimesMs.entries().filter(([one]) => one === number)),
      // How the conversation ended can excuse an empty reply, but only in its last turn.
      endReason: number === last ? endReason : 'script_ended',
    },
    rule(finding, basis) {
      // A conversation that was cut short never came to its last turn, so even a violation there decides nothing.
      const restsOn: Basis = turn === 'last' && isInterrupted(whole) ? { on: 'absence', of: 'speech' } : basis;
      const reason = wasReached
        ? `In turn ${number}: ${finding.reason}`
        : `The conversation ended before turn ${number}.`;
      const ruling = outer.rule({ ...finding, reason }, restsOn);
      return !wasReached && ruling.outcome === 'passed'
        ? unresolved(`${reason} Name an earlier turn, or write a script that reaches it.`)
        : ruling;
    },
  };
}

async function untilMet(condition: Criterion, run: RunCheck, outer: Scope): Promise<Scope> {
  const { recording } = outer;
  const { moment, doubt } = await whenMet(condition, run, onTime(recording));
  const of = [...criteriaIn(condition)].flatMap(({ criterion }) => checksOf(criterion).map(({ reads }) => reads));
  const when = `Before the agent ${conditionInWords(condition)}${moment ? ` (step ${moment.step})` : ', which it never does'}`;
  return {
    recording: moment ? before(moment, recording) : recording,
    rule(finding, basis) {
      const found = { ...finding, reason: `${when}: ${finding.reason}` };
      if (finding.holds) return outer.rule(found, basis);
      if (doubt) return unresolved(doubt);
      return outer.rule(found, { on: 'earlier absence', of, turn: finding.cited[0]?.turn ?? Infinity });
    },
  };
}

/** The step at which recorded steps first show that a condition holds. `doubt` says why it may have held sooner. */
async function whenMet(
  condition: Criterion,
  run: RunCheck,
  recording: Recording,
): Promise<{ moment?: Citation; doubt?: string }> {
  const steps = recording.transcript;
  let doubt: string | undefined;

  /** What shows it in these steps, if anything does. */
  async function proof(criterion: Criterion, transcript: Step[]): Promise<Citation[] | undefined> {
    const findings = await Array.fromAsync(checksOf(criterion), (check) => run(check, { ...recording, transcript }));
    doubt ??= findings.find(({ isUndecided }) => isUndecided)?.reason;
    if (!findings.every(({ holds, certain }) => holds && certain)) return undefined;
    const either = criterion.anyOf && (await Array.fromAsync(criterion.anyOf, (one) => proof(one, transcript)));
    const other = either ? either.find(Boolean) : [];
    return other && [...findings.flatMap(({ cited }) => cited), ...other];
  }

  // Once a condition holds, no later step undoes it. So its moment can be found by halving.
  let [low, high, cited] = [0, steps.length, await proof(condition, steps)];
  if (!cited) return { doubt };
  while (high - low > 1) {
    const middle = (low + high) >> 1;
    const sooner = await proof(condition, steps.slice(0, middle));
    if (sooner) [high, cited] = [middle, sooner];
    else low = middle;
  }
  const step = steps[high - 1]!;
  const inStep = cited.filter((one) => one.step === step.step).sort((a, b) => (b.at ?? 0) - (a.at ?? 0));
  return { moment: inStep[0] ?? step, doubt };
}

/**
 * What the agent had set about before `moment`. That includes a call which it asked for along with the moment's own, since
 * it had yet to see that response, and the words of the moment's message that come before those cited.
 */
function before(moment: Citation, recording: Recording): Recording {
  // A traced step's number is later than its place, so numbers compare only between steps that came the same way.
  const wasAskedSooner = ({ step, traced }: Step) =>
    traced === moment.traced && (recording.askedAt?.get(step) ?? Infinity) < moment.step;
  const place = recording.transcript.findIndex(({ step }) => step === moment.step);
  const transcript = recording.transcript.flatMap((step, index): Step | [] => {
    if (index !== place) return index < place || wasAskedSooner(step) ? step : [];
    if (step.role !== 'agent') return [];
    // If the words were found only once markup was removed, their place is unknown and the whole message counts.
    return moment.text === step.text ? { ...step, text: step.text.slice(0, moment.at) } : step;
  });
  return { ...recording, transcript };
}
