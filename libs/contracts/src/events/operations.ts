import type * as generated from '../generated/greenroom/v1/operations_pb.ts';
import type { EventsOf } from './events-of.ts';

export type OperationsEvents = EventsOf<typeof generated>;
