import { AsyncLocalStorage } from 'node:async_hooks';
import { randomUUID } from 'node:crypto';
import {
  ROOT_CONTEXT,
  SpanStatusCode,
  trace,
  type Attributes,
  type Context,
  type Span,
  type SpanOptions,
  type Tracer,
} from '@opentelemetry/api';
import { defaultResource, detectResources, envDetector, resourceFromAttributes } from '@opentelemetry/resources';
import { MeterProvider, PeriodicExportingMetricReader } from '@opentelemetry/sdk-metrics';
import {
  BatchSpanProcessor,
  ParentBasedSampler,
  TraceIdRatioBasedSampler,
  TracerProvider,
} from '@opentelemetry/sdk-trace';
import { FaultError, type ServiceName } from '@greenroom/contracts';
import type { Protocol, TelemetryOptions } from '../environment.ts';
import { metricExporter, traceExporter } from './exporters.ts';
import { instrumentsOf, type Instruments } from './instruments.ts';

const BATCHES = { scheduledDelayMillis: 1000, maxQueueSize: 16_384, maxExportBatchSize: 2048 };
const METRICS_EVERY_MS = 15_000;
const MAX_ATTRIBUTE_LENGTH = 65_536;

const metricReader = (protocol: Protocol) =>
  new PeriodicExportingMetricReader({ exporter: metricExporter(protocol), exportIntervalMillis: METRICS_EVERY_MS });

export function errorType(error: unknown): string {
  if (error instanceof FaultError) return error.fault.kind;
  return error instanceof Error ? error.name : '_OTHER';
}

/** The service and span in which the running code works. One process may hold several services. */
export const scopes = new AsyncLocalStorage<{ telemetry: ServiceTelemetry; span?: Span } | undefined>();

export function currentContext(): Context {
  const span = scopes.getStore()?.span;
  return span ? trace.setSpan(ROOT_CONTEXT, span) : ROOT_CONTEXT;
}

/** One service's traces and metrics. */
export class ServiceTelemetry {
  readonly tracer: Tracer;
  readonly metrics: Instruments;
  private readonly providers: { shutdown(): Promise<void> }[];

  constructor(
    readonly service: ServiceName,
    private readonly options: TelemetryOptions,
  ) {
    const resource = defaultResource()
      .merge(resourceFromAttributes({ 'service.namespace': 'greenroom', 'service.instance.id': randomUUID() }))
      .merge(detectResources({ detectors: [envDetector] }))
      .merge(resourceFromAttributes({ 'service.name': service, 'service.version': options.version }));
    const traces = new TracerProvider({
      resource,
      sampler: new ParentBasedSampler({ root: new TraceIdRatioBasedSampler(options.sampleRatio) }),
      spanLimits: { attributeValueLengthLimit: MAX_ATTRIBUTE_LENGTH },
      spanProcessors: options.traces
        ? [new BatchSpanProcessor({ exporter: traceExporter(options.traces), ...BATCHES })]
        : [],
    });
    const meters = new MeterProvider({ resource, readers: options.metrics ? [metricReader(options.metrics)] : [] });
    this.tracer = traces.getTracer('greenroom');
    this.metrics = instrumentsOf(meters.getMeter('greenroom'));
    this.providers = [traces, meters];
  }

  /** Does the work in a new span, by default a child of the current one. */
  inSpan<T>(
    name: string,
    options: SpanOptions,
    work: (span: Span) => Promise<T>,
    parent = currentContext(),
  ): Promise<T> {
    const span = this.tracer.startSpan(name, options, parent);
    return scopes.run({ telemetry: this, span }, async () => {
      try {
        return await work(span);
      } catch (error) {
        this.fail(span, errorType(error), String(error));
        throw error;
      } finally {
        span.end();
      }
    });
  }

  /** An error's text can quote a message, so it counts as content. */
  fail(span: Span, type: string, message?: string): void {
    span.setAttribute('error.type', type);
    span.setStatus({ code: SpanStatusCode.ERROR, message: this.options.captureContent ? message : undefined });
  }

  /** Attributes that hold what people and agents wrote. They are left out unless the operator asks for them. */
  content(attributes: () => Attributes): Attributes {
    return this.options.captureContent ? attributes() : {};
  }

  async close(): Promise<void> {
    const warn = (error: unknown) => this.options.warn(error, 'telemetry could not be sent');
    await Promise.all(this.providers.map((provider) => provider.shutdown().catch(warn)));
  }
}
