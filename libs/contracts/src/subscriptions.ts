import type { EventType } from './events/index.ts';

export type Subscriptions = Record<string, readonly EventType[]>;

/** Which service is delivered which events. It is fixed here so that events wait for a service that is down. */
export const SUBSCRIPTIONS = {
  'test-catalog': ['ContentErased'],
  'run-orchestrator': [
    'RunStarted',
    'RunReopened',
    'RunStopped',
    'AttemptEvaluated',
    'LateRequestRecorded',
    'TracesAwaited',
    'DeliveryParked',
    'RunErased',
    'TenantErased',
    'TenantConfigured',
    'TenantSuspended',
    'UsageRecorded',
  ],
  simulator: ['AttemptScheduled'],
  evaluator: ['ConversationEnded', 'LateRequestRecorded', 'RescoreRequested'],
  'results-projection': ['RunStarted', 'AttemptSettled', 'RunFinished', 'RunErased'],
  gateway: ['RunErased'],
  webhooks: ['RunStarted', 'RunFinished', 'RunErased', 'WebhookRemoved', 'TenantResumed', 'TenantErased'],
} as const satisfies Subscriptions;

/** Commits store these names with the deliveries that they owe, so a name must keep a handler for what it once took. */
export type SubscriberName = keyof typeof SUBSCRIPTIONS;

/** What `serve --service` takes. `webhooks` has no process of its own: it runs in the run-orchestrator's. */
export type ServiceName = Exclude<SubscriberName, 'webhooks'>;
export const SERVICE_NAMES = Object.keys(SUBSCRIPTIONS).filter((name) => name !== 'webhooks') as ServiceName[];

export const consumersOf = (subscriptions: Subscriptions, type: EventType): string[] =>
  Object.keys(subscriptions).filter((consumer) => subscriptions[consumer]?.includes(type));
