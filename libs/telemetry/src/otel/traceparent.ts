import { defaultTextMapGetter, ROOT_CONTEXT, type Context, type Span } from '@opentelemetry/api';
import { W3CTraceContextPropagator } from '@opentelemetry/core';
import { scopes } from './service-telemetry.ts';

const propagator = new W3CTraceContextPropagator();

export const contextOf = (traceparent: unknown): Context =>
  propagator.extract(ROOT_CONTEXT, { traceparent }, defaultTextMapGetter);

export function traceparentOf(span: Span): string {
  const { traceId, spanId, traceFlags } = span.spanContext();
  return `00-${traceId}-${spanId}-${traceFlags.toString(16).padStart(2, '0')}`;
}

export function currentTraceparent(): string | undefined {
  const span = scopes.getStore()?.span;
  return span && traceparentOf(span);
}
