import type { Agent, Guidance, Models, SavedCriterion, SavedScenario } from '@greenroom/definitions';
import type { PointDefinition } from '../records/catalog.ts';
import type * as generated from '../generated/greenroom/v1/catalog_pb.ts';
import type { EventsOf } from './events-of.ts';

export type CatalogEvents = EventsOf<
  typeof generated,
  {
    agent: Agent;
    models: Models;
    guidance?: Guidance;
    scenario: SavedScenario;
    criterion: SavedCriterion;
    point: PointDefinition;
  }
>;
