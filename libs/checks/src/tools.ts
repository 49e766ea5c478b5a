import type { Step, ToolCall } from '@greenroom/contracts';
import type { Criterion } from '@greenroom/definitions';
import { fieldsInWords, hasFields, parsedIfJson } from '@greenroom/json';
import { byAbsence, seen, type Checks, type Finding } from './check.ts';

const MOST_CALLS_CITED = 3;

const cited = (steps: Step[]) => steps.slice(0, MOST_CALLS_CITED);

const timesInWords = (count: number): string => ({ 1: 'once', 2: 'twice' })[count] ?? `${count} times`;

function countInWords({ times: { min, max } = {} }: Criterion): string {
  if (min != null && max != null) return min === max ? ` exactly ${timesInWords(min)}` : ` ${min} to ${max} times`;
  if (min != null) return ` at least ${timesInWords(min)}`;
  return max == null ? '' : ` at most ${timesInWords(max)}`;
}

const valuesInWords = ({ with: inputs, returns }: Criterion): string =>
  (inputs ? ` with ${fieldsInWords(inputs)}` : '') + (returns ? ` returning ${fieldsInWords(returns)}` : '');

const matches = (call: ToolCall, { with: inputs, returns }: Criterion): boolean =>
  (!inputs || hasFields(call.input, inputs)) && (!returns || hasFields(parsedIfJson(call.output ?? null), returns));

function callsTo(tool: string, criterion: Criterion, transcript: Step[]) {
  const matching: Step[] = [];
  const others: Step[] = [];
  for (const step of transcript) {
    if (step.call?.name === tool) (matches(step.call, criterion) ? matching : others).push(step);
  }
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
    forbidsSteps: (_, { times }) => times?.max !== undefined,
    run(tool, { criterion, transcript }) {
      const { min, max } = criterion.times ?? {};
      return counted(callsTo(tool, criterion, transcript), min ?? Math.min(1, max ?? 1), max);
    },
  },

  mayCall: {
    reads: 'tools',
    holds: 'tools',
    inWords(tool, criterion) {
      const values = valuesInWords(criterion);
      return `may call ${tool}${countInWords(criterion)}${values && `, only${values}`}`;
    },
    forbidsSteps: () => true,
    run(tool, { criterion, transcript }) {
      const calls = callsTo(tool, criterion, transcript);
      if (calls.others.length) return seen(false, `${tool} was called with other values.`, cited(calls.others));
      const { min = 0, max } = criterion.times ?? {};
      const finding = counted(calls, calls.matching.length ? min : 0, max);
      return finding.holds ? byAbsence(true, finding.reason, finding.cited) : finding;
    },
  },

  neverCalled: {
    reads: 'tools',
    holds: 'tools',
    inWords: (tool, criterion) => `never calls ${tool}${valuesInWords(criterion)}`,
    forbidsSteps: () => true,
    run: (tool, { criterion, transcript }) => counted(callsTo(tool, criterion, transcript), 0, 0),
  },

  order: {
    reads: 'tools',
    holds: 'tools',
    inWords: (tools) => `calls ${tools.join(', then ')}`,
    forbidsSteps: () => false,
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
