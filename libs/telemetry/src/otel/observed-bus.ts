import { SpanKind } from '@opentelemetry/api';
import { Bus, type EventHandler, type RequestHandler, type Unsubscribe } from '@greenroom/backend';
import { scopes, type ServiceTelemetry } from './service-telemetry.ts';
import { contextOf, currentTraceparent } from './traceparent.ts';

/** The trace context goes beside a request's own fields, so a service without telemetry still understands it. */
type Traced = { traceparent?: string } | undefined;

/** Gives each delivery and each request a span, in the trace of whatever caused it. */
export class ObservedBus extends Bus {
  constructor(
    private readonly bus: Bus,
    private readonly telemetry: ServiceTelemetry,
  ) {
    super();
  }

  consume(consumer: string, handle: EventHandler): Promise<Unsubscribe> {
    const { telemetry } = this;
    const labels = { 'messaging.consumer.group.name': consumer };
    return this.bus.consume(consumer, (event, delivery) => {
      if (delivery === 1)
        telemetry.metrics.queueLag.record(Math.max(0, Date.now() - Date.parse(event.time)) / 1000, labels);
      const attributes = {
        ...labels,
        'messaging.operation.type': 'process',
        'messaging.message.id': `${event.stream}@${event.version}`,
        'greenroom.tenant': event.tenant,
        'greenroom.delivery': delivery,
      };
      const work = () => handle(event, delivery);
      telemetry.metrics.deliveries.add(1, labels);
      const handled = event.trace
        ? telemetry.inSpan(
            `process ${event.type}`,
            { kind: SpanKind.CONSUMER, attributes },
            work,
            contextOf(event.trace),
          )
        : scopes.run({ telemetry }, work);
      return handled.finally(() => telemetry.metrics.deliveries.add(-1, labels));
    });
  }

  answer(subject: string, handle: RequestHandler): Promise<Unsubscribe> {
    // A subject may end in an attempt's id, which does not belong in a span's name.
    const name = subject.split('.').slice(0, 2).join('.');
    return this.bus.answer(subject, (payload) => {
      const parent = contextOf((payload as Traced)?.traceparent);
      return this.telemetry.inSpan(name, { kind: SpanKind.SERVER }, () => handle(payload), parent);
    });
  }

  request(subject: string, payload: unknown): Promise<unknown> {
    const hasFields = typeof payload === 'object' && payload !== null && !Array.isArray(payload);
    return this.bus.request(subject, hasFields ? { ...payload, traceparent: currentTraceparent() } : payload);
  }

  override join(role: string): Promise<Unsubscribe> {
    return this.bus.join(role);
  }

  override epochOf(role: string): Promise<string | undefined> {
    return this.bus.epochOf(role);
  }

  override ping(): Promise<void> {
    return this.bus.ping();
  }
}
