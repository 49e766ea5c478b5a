import { expect, it } from '@jest/globals';
import type { ScenarioChange, Verdict } from '@greenroom/contracts';
import { comparisonMarkdown } from './comparison-markdown.ts';

it("stays within GitHub's limit when every character needs an escape, and says what it left out", () => {
  const text = '<&'.repeat(1000);
  const counts = { passed: 0, failed: 1, unresolved: 0 };
  const failure = { outcome: 'failed', label: text, reasoning: text, evidence: [{ quote: text, step: 2 }] } as Verdict;
  const broken: ScenarioChange = {
    scenarioId: 'one',
    scenarioName: text,
    change: 'broken',
    baseline: { counts, index: 0 },
    candidate: { counts, index: 1 },
    failures: [failure, failure],
  };
  const side = { runId: 'run', version: { agentId: 'agent', name: text }, counts };
  const comment = comparisonMarkdown({
    verdict: 'regressed',
    outcome: 'failed',
    replayed: 0,
    finished: true,
    baseline: side,
    candidate: side,
    scenarios: Array.from({ length: 50 }, () => broken),
    leftOut: { added: [text], removed: [], changed: [] },
    unproven: [text],
    notices: [],
  });
  expect(comment.length).toBeLessThan(65_536);
  expect(comment).not.toContain('<');
  expect(comment).toContain(`… and ${50 - comment.match(/^#### /gm)!.length} more.`);
});
