import { AsyncLocalStorage } from 'node:async_hooks';
import { defaultTextMapGetter, ROOT_CONTEXT, trace, type Context, type Span } from '@opentelemetry/api';
import { W3CTraceContextPropagator } from '@opentelemetry/core';
import type { Probe } from './probe.ts';

/** The service and span in which the running code works. One process may hold several services. */
export const scopes = new AsyncLocalStorage<{ probe: Probe; span?: Span } | undefined>();

const propagator = new W3CTraceContextPropagator();

export function currentContext(): Context {
  const span = scopes.getStore()?.span;
  return span ? trace.setSpan(ROOT_CONTEXT, span) : ROOT_CONTEXT;
}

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
