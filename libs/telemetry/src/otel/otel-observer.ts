import { subscribe } from 'node:diagnostics_channel';
import type { IncomingMessage, ServerResponse } from 'node:http';
import { SpanKind } from '@opentelemetry/api';
import { setGlobalErrorHandler } from '@opentelemetry/core';
import type { Backend } from '@greenroom/backend';
import type { ServiceName } from '@greenroom/contracts';
import type { AgentCall, ChatCall, ChatResult, Observer } from '../observer.ts';
import type { TelemetryOptions } from '../environment.ts';
import { inChatSpan } from './chat-span.ts';
import { ObservedBus } from './observed-bus.ts';
import { observedLog } from './observed-log.ts';
import { ServiceTelemetry, scopes } from './service-telemetry.ts';
import { contextOf, currentTraceparent } from './traceparent.ts';

const PROBE_ROUTES = new Set(['/healthz', '/readyz']);

export class OtelObserver implements Observer {
  private readonly services = new Map<ServiceName, ServiceTelemetry>();

  constructor(private readonly options: TelemetryOptions) {
    setGlobalErrorHandler((error) => options.warn(error, 'telemetry could not be sent'));
    // Every outgoing request passes here, whichever connector or SDK makes it.
    subscribe('undici:request:create', (message) => {
      const traceparent = currentTraceparent();
      const { request } = message as { request: { headers: string[]; addHeader(name: string, value: string): void } };
      // An agent with `traces` is sent its turn's own.
      if (traceparent && !request.headers.includes('traceparent')) request.addHeader('traceparent', traceparent);
    });
  }

  chat<T extends ChatResult>(call: ChatCall, work: () => Promise<T>): Promise<T> {
    const telemetry = scopes.getStore()?.telemetry;
    return telemetry ? inChatSpan(telemetry, call, work) : work();
  }

  agent<T>({ agentName, sessionId }: AgentCall, work: () => Promise<T>): Promise<T> {
    const attributes = {
      'gen_ai.operation.name': 'invoke_agent',
      'gen_ai.agent.name': agentName,
      'gen_ai.conversation.id': sessionId,
    };
    return this.telemetry('simulator').inSpan(`invoke_agent ${agentName}`, { kind: SpanKind.CLIENT, attributes }, work);
  }

  /** Only the route is kept, since a path or a query may hold a token. */
  request(route: string | undefined, request: IncomingMessage, response: ServerResponse, next: () => void): void {
    if (!route || PROBE_ROUTES.has(route)) return next();
    const telemetry = this.telemetry('gateway');
    const labels = { 'http.request.method': request.method, 'http.route': route };
    const options = { kind: SpanKind.SERVER, attributes: labels };
    const span = telemetry.tracer.startSpan(
      `${request.method} ${route}`,
      options,
      contextOf(request.headers.traceparent),
    );
    const startedAt = performance.now();
    response.once('close', () => {
      const status = { 'http.response.status_code': response.statusCode };
      if (response.statusCode >= 500) telemetry.fail(span, String(response.statusCode));
      span.setAttributes(status).end();
      telemetry.metrics.requestDuration.record((performance.now() - startedAt) / 1000, { ...labels, ...status });
    });
    scopes.run({ telemetry, span }, next);
  }

  backend(service: ServiceName, backend: Backend): Backend {
    const telemetry = this.telemetry(service);
    return { ...backend, log: observedLog(backend.log, telemetry), bus: new ObservedBus(backend.bus, telemetry) };
  }

  logFields(): object {
    const context = scopes.getStore()?.span?.spanContext();
    return context ? { trace_id: context.traceId, span_id: context.spanId } : {};
  }

  async close(): Promise<void> {
    await Promise.all(this.services.values().map((telemetry) => telemetry.close()));
  }

  private telemetry(service: ServiceName): ServiceTelemetry {
    const telemetry = this.services.get(service) ?? new ServiceTelemetry(service, this.options);
    this.services.set(service, telemetry);
    return telemetry;
  }
}
