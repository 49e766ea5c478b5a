import type { Meter } from '@opentelemetry/api';

const doubling = (first: number, count: number, factor = 2) => ({
  explicitBucketBoundaries: Array.from({ length: count }, (_, index) => first * factor ** index),
});
// The GenAI conventions give these two series.
const seconds = { unit: 's', advice: doubling(0.01, 14) };
const tokens = { unit: '{token}', advice: doubling(1, 14, 4) };

export const instrumentsOf = (meter: Meter) => ({
  queueLag: meter.createHistogram('greenroom.queue.lag', {
    ...seconds,
    description: "From an event's commit to its first delivery",
  }),
  deliveries: meter.createUpDownCounter('greenroom.deliveries.active', { description: 'Events being handled' }),
  parked: meter.createCounter('greenroom.deliveries.parked', { description: 'Events set aside after many failures' }),
  attempts: meter.createCounter('greenroom.attempts', { description: "Attempts' results, by outcome" }),
  runs: meter.createCounter('greenroom.runs', { description: 'Finished runs, by outcome' }),
  tokenUsage: meter.createHistogram('gen_ai.client.token.usage', tokens),
  modelDuration: meter.createHistogram('gen_ai.client.operation.duration', seconds),
  requestDuration: meter.createHistogram('http.server.request.duration', seconds),
});

export type Instruments = ReturnType<typeof instrumentsOf>;
