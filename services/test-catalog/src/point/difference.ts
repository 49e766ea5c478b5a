import type { PlanDifference, ScenarioDifference } from '@greenroom/contracts';
import { comparable, type PlannedScenario } from '@greenroom/definitions';
import { sameJson, type Json } from '@greenroom/json';

function changedFields(saved: PlannedScenario, today: PlannedScenario): string[] {
  const [before, after] = [comparable(saved), comparable(today)];
  const fields = new Set(Object.keys({ ...before, ...after })) as Set<keyof PlannedScenario>;
  return [...fields].filter((field) => !sameJson(before[field] as Json, after[field] as Json));
}

const named = ({ id, name }: PlannedScenario): ScenarioDifference => ({ id, name });

export function planDifference(saved: PlannedScenario[], today: PlannedScenario[]): PlanDifference {
  const before = new Map(saved.map((scenario) => [scenario.id, scenario]));
  const kept = new Set(today.map(({ id }) => id));
  const added = today.filter(({ id }) => !before.has(id)).map(named);
  const removed = saved.filter(({ id }) => !kept.has(id)).map(named);
  const changed = today.flatMap((scenario) => {
    const fields = changedFields(before.get(scenario.id) ?? scenario, scenario);
    return fields.length ? { ...named(scenario), fields } : [];
  });
  const unchanged = today.length - added.length - changed.length;
  return { differs: added.length + removed.length + changed.length > 0, added, removed, changed, unchanged };
}
