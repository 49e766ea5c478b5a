import {
  asWritten,
  hasChecks,
  type Criterion,
  type SavedScenario,
  type Scenario,
  type Tool,
} from '@greenroom/definitions';
import type { JsonObject } from '@greenroom/json';
import { responsesFrom } from './responses.ts';
import type { Sketch } from './sketch.ts';

export interface NotedScenario {
  scenario: Scenario;
  /** Warnings for the person who decides whether to accept the draft. */
  notes: string[];
}

/** A fact that the model gives twice, such as the ids of two orders, becomes a list. */
function factsFrom({ facts }: Sketch): JsonObject | undefined {
  const entries = [...Map.groupBy(facts, ({ name }) => name)].map(([name, alike]) => {
    const values = [...new Set(alike.map(({ value }) => value))];
    return [name, values.length > 1 ? values : values[0]!] as const;
  });
  return entries.length ? Object.fromEntries(entries) : undefined;
}

/** An update replaces plain wording, keeps every check as it is, and keeps what the model was not asked about. */
export function scenarioFrom(sketch: Sketch, tools: Tool[], outdated?: SavedScenario): NotedScenario {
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

  const { toolResponses, notes } = responsesFrom(sketch.toolResponses, tools, outdated?.toolResponses);
  const isScripted = outdated && !outdated.objective;
  const scenario = {
    name: sketch.name,
    ...(outdated && asWritten(outdated)),
    ...(!isScripted && { persona: sketch.persona || undefined, objective: sketch.objective, facts: factsFrom(sketch) }),
    toolResponses,
    criteria: [...kept, ...added],
  };
  return { scenario, notes };
}
