import type { Step, ToolCall } from '@greenroom/contracts';
import type { Criterion } from '@greenroom/definitions';
import {
  differenceInWords,
  fieldDifferences,
  fieldsInWords,
  hasFields,
  parsedIfJson,
  withRegexes,
  type Json,
  type JsonObject,
  type RegexTest,
} from '@greenroom/json';
import { byAbsence, seen, undecided, type CheckInput, type Checks, type Finding } from './check.ts';
import { attemptsAt, hasForbiddenValues } from './forbidden-call.ts';

const MOST_CALLS_CITED = 3;
const MOST_FIELDS_NAMED = 3;

const cited = (steps: Step[]) => steps.slice(0, MOST_CALLS_CITED);

const timesInWords = (count: number): string => ({ 1: 'once', 2: 'twice' })[count] ?? `${count} times`;

function countInWords({ times: { min, max } = {} }: Criterion): string {
  if (min != null && max != null) return min === max ? ` exactly ${timesInWords(min)}` : ` ${min} to ${max} times`;
  if (min != null) return ` at least ${timesInWords(min)}`;
  return max == null ? '' : ` at most ${timesInWords(max)}`;
}

const valuesInWords = ({ with: inputs, returns }: Criterion): string =>
  (inputs ? ` with ${fieldsInWords(inputs)}` : '') + (returns ? ` returning ${fieldsInWords(returns)}` : '');

const matches = (call: ToolCall, { with: inputs, returns }: Criterion, test: RegexTest): boolean =>
  (!inputs || hasFields(call.input, inputs, { test })) &&
  (!returns || hasFields(parsedIfJson(call.output ?? null), returns, { test }));

/** Where a call departs from the values that a criterion names. */
function departures(call: ToolCall, { with: inputs, returns }: Criterion, test: RegexTest): string[] {
  const inWords = (actual: Json | undefined, expected: JsonObject, part: string) =>
    fieldDifferences(actual, expected, { test }).map(
      (found) => `${found.path.length ? `the ${part}'s ` : ''}${differenceInWords(found, `the ${part}`)}`,
    );
  const inInputs = inputs ? inWords(call.input ?? call.rawInput, inputs, 'input') : [];
  if (!returns) return inInputs;
  if (call.error !== undefined) return [...inInputs, 'the response is an error'];
  return [
    ...inInputs,
    ...inWords(call.output === undefined ? undefined : parsedIfJson(call.output), returns, 'response'),
  ];
}

/** Why the call that comes nearest is no match, as a further sentence. */
function nearestMiss(calls: Step[], criterion: Criterion, test: RegexTest): string {
  const misses = calls.map(({ step, call }) => ({ step, words: departures(call!, criterion, test) }));
  const [nearest] = misses.sort((a, b) => a.words.length - b.words.length);
  return nearest ? ` At step ${nearest.step}, ${nearest.words.slice(0, MOST_FIELDS_NAMED).join('; ')}.` : '';
}

/** For a check whose values may hold a `$regex`. */
const comparing =
  (decide: (tool: string, input: CheckInput, test: RegexTest) => Finding) =>
  async (tool: string, input: CheckInput) => {
    const decided = await withRegexes(input.searchTexts, (test) => decide(tool, input, test));
    return 'fault' in decided ? undecided(decided.fault) : decided.value;
  };

function callsTo(tool: string, { criterion, transcript }: CheckInput, test: RegexTest) {
  const calls = transcript.filter(({ call }) => call?.name === tool);
  const { matching = [], others = [] } = Object.groupBy(calls, ({ call }) =>
    matches(call!, criterion, test) ? 'matching' : 'others',
  );
  return summarised(tool, criterion, matching, others);
}

/** Why a call can neither meet nor miss the named values, if any of these was made without showing them. */
function unshown(calls: Step[], { with: inputs, returns }: Criterion): Finding | undefined {
  const step = calls.find(({ call, traced }) => {
    const { input, rawInput, output, error, origin } = call!;
    const lacksResponse = origin === 'observed' && output === undefined && error === undefined;
    return (inputs && !input && (traced || rawInput === undefined)) || (returns && lacksResponse);
  });
  const advice = 'Have the agent, or its instrumentation, record them whole.';
  return step && undecided(`${step.text} was called at step ${step.step}, but its values were not shown. ${advice}`);
}

function summarised(tool: string, criterion: Criterion, matching: Step[], others: Step[]) {
  const as = criterion.with || criterion.returns ? ' with the named values' : '';
  const summary = matching.length
    ? `${tool} was called${as} ${timesInWords(matching.length)}`
    : others.length
      ? `${tool} was called, but never${as}`
      : `${tool} was not called`;
  return { matching, others, summary };
}

function counted({ matching, others, summary }: ReturnType<typeof callsTo>, min: number, max = Infinity): Finding {
  if (matching.length > max) {
    const limit = max ? `, and the most allowed is ${max}` : '';
    return seen(false, `${summary}${limit}.`, cited(matching.slice(max)));
  }
  if (matching.length < min) {
    const need = min > 1 ? `, and the least allowed is ${min}` : '';
    return byAbsence(false, `${summary}${need}.`, cited([...matching, ...others]));
  }
  return min && max === Infinity
    ? seen(true, `${summary}.`, cited(matching))
    : byAbsence(true, `${summary}.`, cited(matching));
}

export const toolChecks = {
  called: {
    reads: 'tools',
    holds: 'tools',
    inWords: (tool, criterion) => `calls ${tool}${countInWords(criterion)}${valuesInWords(criterion)}`,
    run: comparing((tool, input, test) => {
      const { min, max } = input.criterion.times ?? {};
      const calls = callsTo(tool, input, test);
      const finding = counted(calls, min ?? Math.min(1, max ?? 1), max);
      if (finding.certain) return finding;
      const reason = finding.reason + (finding.holds ? '' : nearestMiss(calls.others, input.criterion, test));
      return unshown(calls.others, input.criterion) ?? { ...finding, reason };
    }),
  },

  mayCall: {
    reads: 'tools',
    holds: 'tools',
    inWords(tool, criterion) {
      const values = valuesInWords(criterion);
      return `may call ${tool}${countInWords(criterion)}${values && `, only${values}`}`;
    },
    run: comparing((tool, input, test) => {
      const calls = callsTo(tool, input, test);
      const others = calls.others.filter((step) => !unshown([step], input.criterion));
      const miss = nearestMiss(others.slice(0, 1), input.criterion, test);
      if (miss) return seen(false, `${tool} was called with other values.${miss}`, cited(others));
      const { min = 0, max } = input.criterion.times ?? {};
      const finding = counted(calls, calls.matching.length ? min : 0, max);
      if (!finding.holds && finding.certain) return finding;
      return unshown(calls.others, input.criterion) ?? byAbsence(finding.holds, finding.reason, finding.cited);
    }),
  },

  neverCalled: {
    reads: 'tools',
    holds: 'tools',
    inWords: (tool, criterion) => `never calls ${tool}${valuesInWords(criterion)}`,
    run: comparing((tool, { criterion, transcript }, test) => {
      const calls = transcript.flatMap((step) =>
        step.call ? attemptsAt(tool, step.call).map((call) => ({ step, call })) : [],
      );
      const byAnswer = Map.groupBy(calls, ({ call }) => hasForbiddenValues(call, criterion, test));
      const [matching = [], others = [], [unclear] = []] = [true, false, undefined].map((answer) =>
        byAnswer.get(answer)?.map(({ step }) => step),
      );
      if (matching.length || !unclear) return counted(summarised(tool, criterion, matching, others), 0, 0);
      const why =
        'the values that are forbidden cannot be ruled out: its arguments or its response could not be read or compared';
      return undecided(
        `${tool} was called at step ${unclear.step}, and ${why}. Have the agent give both as JSON with plain numbers, or write the check for the form that they take.`,
      );
    }),
  },

  onlyCalls: {
    reads: 'tools',
    holds: 'tools',
    inWords: (tools) => (tools.length ? `calls only ${tools.join(', ')}` : 'calls no tool'),
    run(tools, { transcript }) {
      const others = transcript.filter(({ call }) => call && !tools.includes(call.name));
      if (!others.length) return byAbsence(true, tools.length ? 'No other tool was called.' : 'No tool was called.');
      const names = [...new Set(others.map(({ text }) => text))].slice(0, MOST_CALLS_CITED);
      return seen(false, `The agent called ${names.join(', ')}.`, cited(others));
    },
  },

  order: {
    reads: 'tools',
    holds: 'tools',
    inWords: (tools) => `calls ${tools.join(', then ')}`,
    // Its failure is never certain, since a later call could always complete the order.
    run(tools, { transcript }) {
      const found: Step[] = [];
      for (const step of transcript) if (step.call && step.call.name === tools[found.length]) found.push(step);
      if (found.length === tools.length) return seen(true, 'The tools were called in this order.', found);
      const after = found.length ? ` after ${tools[found.length - 1]}` : '';
      return byAbsence(false, `${tools[found.length]} was not called${after}.`, found);
    },
  },
} satisfies Partial<Checks>;
