import type { Comparison, Run, ScenarioChange } from '@greenroom/contracts';
import { changeTitleOf, comparisonWording, criterionTitleOf, tally } from '@greenroom/wording';
import { markup, type Markup } from './markup.ts';

interface TestCase {
  classname: string;
  name: string;
  problem?: 'failure' | 'error';
  lines: string[];
}

/** One test case for the verdict and one for each scenario. It is red exactly when the comparison has not passed. */
export function comparisonJunit(comparison: Comparison, run: Run): string {
  const { outcome, scenarios, unproven } = comparison;
  const { heading, changes, interval, notes } = comparisonWording(comparison);
  const problem = ({ passed: undefined, failed: 'failure', unresolved: 'error' } as const)[outcome];
  const summary = [`${heading}. ${changes}`, ...(interval ? [interval] : []), ...notes];
  const cases: TestCase[] = [
    { classname: 'comparison', name: 'The candidate has not regressed', problem, lines: summary },
    ...scenarios.map((scenario): TestCase => {
      const problems = { broken: problem, unresolved: problem && ('error' as const) };
      return {
        classname: scenario.scenarioId,
        name: scenario.scenarioName,
        problem: problems[scenario.change as keyof typeof problems],
        lines: linesOf(scenario),
      };
    }),
    ...unproven.map((name): TestCase => ({
      classname: 'no-baseline',
      name,
      problem: 'error',
      lines: ['Not passed, and with no baseline to excuse it.'],
    })),
  ];
  const count = (wanted: TestCase['problem']) => cases.filter((one) => one.problem === wanted).length;
  const totals = markup`name="${run.suiteName}" tests="${cases.length}" failures="${count('failure')}" errors="${count('error')}"`;
  const properties = [['Run', run.id], ['Verdict', heading], ...Object.entries(run.labels)];
  return markup`<?xml version="1.0" encoding="UTF-8"?>
<testsuites ${totals}>
<testsuite ${totals} skipped="0" timestamp="${run.startedAt.slice(0, 19)}">
<properties>\n${properties.map(([name, value]) => markup`<property name="${name}" value="${value}"/>\n`)}</properties>
${cases.map(testCase)}</testsuite>
</testsuites>\n`.source;
}

function linesOf(scenario: ScenarioChange): string[] {
  const { change, baseline, candidate, failures = [], notApplicable = [], cause } = scenario;
  return [
    `${changeTitleOf(scenario)}: ${change}. Baseline: ${tally(baseline.counts)}. Candidate: ${tally(candidate.counts)}.`,
    ...(cause ? [cause] : []),
    ...[...failures, ...notApplicable].map((verdict) => `${criterionTitleOf(verdict)}: ${verdict.reasoning}`),
  ];
}

function testCase({ classname, name, problem, lines }: TestCase): Markup {
  const text = lines.join('\n');
  const body = problem
    ? markup`<${problem} message="${lines[0]}">${text}</${problem}>`
    : markup`<system-out>${text}</system-out>`;
  return markup`<testcase classname="${classname}" name="${name}">${body}</testcase>\n`;
}
