import type { CatalogEventType, EventData, NewEvent, StoredEvent } from '@greenroom/contracts';
import type { SavedCriterion, SavedScenario, SuiteContents } from '@greenroom/definitions';
import { Refusal } from '@greenroom/errors';
import type { AgentEventType } from '../agent/agent-state.ts';
import { refuseStale, type Changed } from '../revisions.ts';

/** The events as they are decided and folded. `ScenarioContents` turns them into those that are stored, and back. */
export type SuiteEventType =
  | 'EventErased'
  | Exclude<CatalogEventType, AgentEventType | 'PointSaved' | 'ScenarioStored' | 'ScenarioLinked' | 'WorldTextStored'>;
export type SuiteEvent = NewEvent<SuiteEventType>;
/** A `ScenarioSaved` has a `contentId` unless its content is in the suite's own stream. */
export type FoldedSuiteEvent = StoredEvent<SuiteEventType> & { contentId?: string };
export type Description = Omit<EventData['SuiteDescribed'], 'pushed'>;

/** A part of a suite, and its last change. An archived or removed part stays, so that a push cannot undo its removal unseen. */
export interface Part<T> extends Changed {
  value: T;
  active: boolean;
  pushed: boolean;
}

export interface ScenarioPart extends Part<SavedScenario> {
  /** Where its content is: under this content id, or in the suite's event of this version. The group may differ there. */
  source: string | number;
}

export interface SuiteState extends Changed {
  description?: Part<Description>;
  pinnedDraft?: number;
  /** The revision at which the suite, or one of its scenarios, was last erased. */
  lastErasure?: number;
  scenarios: Map<string, ScenarioPart>;
  /** The ids of `scenarios`, for paging by position. */
  order: string[];
  activeCount: number;
  criteria: Map<string, Part<SavedCriterion>>;
}

export const initialSuite = (): SuiteState => ({
  revision: 0,
  changedAt: '',
  changedBy: '',
  scenarios: new Map(),
  order: [],
  activeCount: 0,
  criteria: new Map(),
});

export const activeIn = <T>(parts: Map<string, Part<T>>): T[] =>
  [...parts.values()].filter(({ active }) => active).map(({ value }) => value);

export const contentsIn = (state: SuiteState): SuiteContents => ({
  criteria: activeIn(state.criteria),
  scenarios: activeIn(state.scenarios),
});

export const lastChange = ({ revision, changedAt, changedBy }: Changed): Changed => ({
  revision,
  changedAt,
  changedBy,
});

export type ExistingSuite = SuiteState & { description: Part<Description> };

export const noSuchSuite = (suiteId: string) => new Refusal('not_found', `There is no suite \`${suiteId}\`.`);

export function existingSuite(state: SuiteState, suiteId: string): ExistingSuite {
  if (!state.description) throw noSuchSuite(suiteId);
  return state as ExistingSuite;
}

/** With a revision, it refuses a scenario that has changed since. */
export function scenarioPart(state: SuiteState, id: string, revision = state.revision): Part<SavedScenario> {
  const part = state.scenarios.get(id);
  if (!part) throw new Refusal('not_found', `There is no scenario \`${id}\`.`);
  refuseStale(id, part, revision, state.revision);
  return part;
}

export function activeScenario(state: SuiteState, id: string, revision?: number): SavedScenario {
  const { value, active } = scenarioPart(state, id, revision);
  if (!active) throw new Refusal('archived', `\`${id}\` is archived. Restore it first.`);
  return value;
}
