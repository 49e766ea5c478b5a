import {
  asWritten,
  hasChecks,
  type Criterion,
  type SavedScenario,
  type Scenario,
  type Tool,
} from '@greenroom/definitions';
import { listed } from '@greenroom/errors';
import { asText, type JsonObject } from '@greenroom/json';
import { responsesFrom } from './responses.ts';
import type { Sketch } from './sketch.ts';

const SPARE_TURNS = 10;
const MOST_TURNS = 1000;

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

/** A brief in place of the script. The recorded responses and every criterion stay as they are. */
export function generalisedFrom(
  sketch: Sketch,
  tools: Tool[],
  { script = [], ...scripted }: SavedScenario,
): NotedScenario {
  const { criteria: before = [], toolResponses, maxTurns } = scripted;
  const { scenario } = scenarioFrom({ ...sketch, toolResponses: [] }, tools, {
    ...scripted,
    objective: sketch.objective,
  });
  const facts = { ...scenario.facts, ...scripted.facts };
  const generalised = {
    ...scenario,
    facts: Object.keys(facts).length ? facts : undefined,
    // A simulated customer may take longer than the real one did.
    maxTurns: Math.min(Math.max(maxTurns ?? 0, script.length + SPARE_TURNS), MOST_TURNS),
    criteria: [...before, ...scenario.criteria!.filter((criterion) => !before.some((old) => old === criterion))],
  };
  const [said, briefed] = [script.join('\n'), JSON.stringify([generalised.objective, generalised.persona, facts])];
  const asked = Object.values(toolResponses ?? {}).flatMap((rules) =>
    rules.flatMap(({ when = {} }) => Object.values(when)),
  );
  const lost = new Set(
    asked.map(asText).filter((value) => /\d/.test(value) && said.includes(value) && !briefed.includes(value)),
  );
  const notes = lost.size
    ? [`A saved response needs ${listed([...lost])}, which the customer gave but no longer knows. Add it to the facts.`]
    : [];
  return { scenario: generalised, notes };
}
