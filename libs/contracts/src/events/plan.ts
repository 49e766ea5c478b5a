import type { Guidance, PlannedScenario } from '@greenroom/definitions';
import type * as generated from '../generated/greenroom/v1/plan_pb.ts';
import type { EventsOf } from './events-of.ts';

export type PlanEvents = EventsOf<typeof generated, { guidance?: Guidance; scenario: PlannedScenario }>;
