import type * as generated from '../generated/greenroom/v1/opened_pb.ts';
import type { EventsOf } from './events-of.ts';

export type OpenedEvents = EventsOf<typeof generated>;
