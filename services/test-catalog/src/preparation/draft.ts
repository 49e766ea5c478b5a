import {
  hasChecks,
  parsedIfJson,
  type Criterion,
  type SavedScenario,
  type Scenario,
  type ToolRule,
} from '@greenroom/documents';
import type { Sketch } from './sketch.ts';

/** One fixed answer, with no condition, sequence, delay or error that someone took care over. */
const isPlain = (rules: ToolRule[]) => rules.length === 1 && Object.keys(rules[0]!).every((key) => key === 'returns');

/** An update replaces plain wording, keeps every check as it is, and keeps what the model was not asked about. */
export function scenarioFrom(sketch: Sketch, outdated?: SavedScenario): Scenario {
  const before = outdated?.criteria ?? [];
  const kept = before.filter((criterion) => hasChecks(criterion) || sketch.criteria.includes(criterion.text!));
  const isChecked = (tool: string) =>
    kept.some(({ called, mayCall, neverCalled }) => [called, mayCall, neverCalled].includes(tool));
  const added: Criterion[] = [
    ...[...new Set(sketch.criteria)].filter((text) => !kept.some((old) => old.text === text)).map((text) => ({ text })),
    ...[...new Set(sketch.mustCall)].filter((tool) => !isChecked(tool)).map((called) => ({ called })),
    ...[...new Set(sketch.mustNotCall).difference(new Set(sketch.mustCall))]
      .filter((tool) => !isChecked(tool))
      .map((neverCalled) => ({ neverCalled })),
  ];

  const responses = new Map(Object.entries(outdated?.toolResponses ?? {}));
  for (const { tool, returns } of sketch.toolResponses) {
    if (!responses.has(tool) || isPlain(responses.get(tool)!))
      responses.set(tool, [{ returns: parsedIfJson(returns) }]);
  }
  const isScripted = outdated && !outdated.objective;
  return {
    name: sketch.name,
    ...outdated,
    ...(!isScripted && {
      persona: sketch.persona || undefined,
      objective: sketch.objective,
      facts: sketch.facts.length ? Object.fromEntries(sketch.facts.map(({ name, value }) => [name, value])) : undefined,
    }),
    toolResponses: responses.size ? Object.fromEntries(responses) : undefined,
    criteria: [...kept, ...added],
  };
}
