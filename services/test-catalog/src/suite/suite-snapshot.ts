import { inGroup, type SavedCriterion } from '@greenroom/definitions';
import type { SnapshotFormat } from '@greenroom/service-kit';
import type { ScenarioContents } from './scenario-contents.ts';
import type { Part, ScenarioPart, SuiteState } from './suite-state.ts';

type Change = Pick<ScenarioPart, 'active' | 'pushed' | 'changedAt' | 'changedBy'>;

/** A suite can have 100,000 of these, so they are short: `change` is a place in the snapshot's `changes`. */
type PackedScenario = [id: string, source: ScenarioPart['source'], revision: number, change: number, group?: string];

interface PackedSuite extends Omit<SuiteState, 'scenarios' | 'order' | 'criteria'> {
  scenarios: PackedScenario[];
  changes: Change[];
  criteria: Part<SavedCriterion>[];
}

function pack({ scenarios, order: _order, criteria, ...rest }: SuiteState): PackedSuite {
  const changes: Change[] = [];
  const places = new Map<string, number>();
  const packed = [...scenarios].map(([id, part]): PackedScenario => {
    const { value, source, revision, active, pushed, changedAt, changedBy } = part;
    const key = `${active} ${pushed} ${changedAt} ${changedBy}`;
    if (!places.has(key)) places.set(key, changes.push({ active, pushed, changedAt, changedBy }) - 1);
    const change = places.get(key)!;
    return value.group === undefined ? [id, source, revision, change] : [id, source, revision, change, value.group];
  });
  return { ...rest, scenarios: packed, changes, criteria: [...criteria.values()] };
}

/** A suite's snapshot holds no scenario's content, only where to find it. */
export const suiteSnapshotFormat = (contents: ScenarioContents): SnapshotFormat<SuiteState, PackedSuite> => ({
  version: 1,
  keepsHistory: true,
  pack,
  async unpack({ scenarios, changes, criteria, ...rest }, stream) {
    const values = await contents.read(
      stream,
      scenarios.map(([scenarioId, source]) => ({ scenarioId, source })),
    );
    const parts = scenarios.map(([id, source, revision, change, group], index): [string, ScenarioPart] => [
      id,
      { value: inGroup(values[index]!, group), revision, source, ...changes[change]! },
    ]);
    return {
      ...rest,
      scenarios: new Map(parts),
      order: parts.map(([id]) => id),
      criteria: new Map(criteria.map((part) => [part.value.id, part])),
    };
  },
});
