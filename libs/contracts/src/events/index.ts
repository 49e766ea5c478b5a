import type { Envelope } from '../generated/greenroom/v1/envelope_pb.ts';
import type {
  AttemptEvents,
  CatalogEvents,
  ChatEvents,
  EvaluationEvents,
  FeedEvents,
  OpenedEvents,
  OperationsEvents,
  PlanEvents,
  PlatformEvents,
  RunEvents,
  SharedTextEvents,
  TenantEvents,
  UsageEvents,
} from './bodies.ts';

export type EventData = AttemptEvents &
  CatalogEvents &
  ChatEvents &
  EvaluationEvents &
  FeedEvents &
  OpenedEvents &
  OperationsEvents &
  PlanEvents &
  PlatformEvents &
  RunEvents &
  SharedTextEvents &
  TenantEvents &
  UsageEvents;
export type EventType = keyof EventData;

/** An event that is yet to be appended. */
export type NewEvent<T extends EventType = EventType> = { [Type in T]: { type: Type; data: EventData[Type] } }[T];

export type StoredEvent<T extends EventType = EventType> = NewEvent<T> &
  Omit<Envelope, '$typeName' | '$unknown' | 'type' | 'data'> & {
    /** The envelope exactly as it is stored and hashed. */
    line: string;
    /** Present when the event came in an export: the public key that signed it. */
    signer?: string;
  };

export type AttemptEventType = keyof AttemptEvents;
export type CatalogEventType = keyof CatalogEvents;
export type EvaluationEventType = keyof EvaluationEvents;
export type RunEventType = keyof RunEvents;
export type TenantEventType = keyof TenantEvents;
