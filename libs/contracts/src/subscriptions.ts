import type { EventType } from './events/index.ts';

export type Subscriptions = Record<string, readonly EventType[]>;

/** Which service is delivered which events. It is fixed here so that events wait for a service that is down. */
export const SUBSCRIPTIONS = {
  'test-catalog': [],
  'run-orchestrator': [
    'RunStarted',
    'RunReopened',
    'RunStopped',
    'AttemptEvaluated',
    'DeliveryParked',
    'RunErased',
    'TenantErased',
    'TenantConfigured',
  ],
  simulator: ['AttemptScheduled'],
  evaluator: ['ConversationEnded', 'RescoreRequested'],
  'results-projection': ['RunStarted', 'AttemptSettled', 'RunFinished', 'RunErased'],
  gateway: ['RunStarted', 'RunFinished', 'RunErased'],
} as const satisfies Subscriptions;

export type ServiceName = keyof typeof SUBSCRIPTIONS;
export const SERVICE_NAMES = Object.keys(SUBSCRIPTIONS) as ServiceName[];

export const consumersOf = (subscriptions: Subscriptions, type: EventType): string[] =>
  Object.keys(subscriptions).filter((consumer) => subscriptions[consumer]?.includes(type));
