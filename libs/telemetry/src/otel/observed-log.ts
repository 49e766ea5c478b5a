import { ROOT_CONTEXT, SpanKind, type Span } from '@opentelemetry/api';
import type { EventLog } from '@greenroom/backend';
import {
  idOf,
  parseAttemptId,
  type EventData,
  type NewEvent,
  type StoredEvent,
  type Stream,
} from '@greenroom/contracts';
import { currentContext, scopes, type ServiceTelemetry } from './service-telemetry.ts';
import { currentTraceparent, traceparentOf } from './traceparent.ts';

/** The same log, whose appends carry the trace context and are reported. */
export function observedLog(log: EventLog, telemetry: ServiceTelemetry): EventLog {
  const append: EventLog['append'] = async (stream, after, events, cause) => {
    const ambient = currentTraceparent() ?? cause.trace;
    const releases: Span[] = [];
    const traced = events.map((event) => {
      const release = startRelease(telemetry, stream, event as NewEvent);
      if (release) releases.push(release);
      // One commit can hold the results of many attempts, so each event keeps its own attempt's trace.
      return {
        ...event,
        trace: release ? traceparentOf(release) : event.type === 'AttemptSettled' ? undefined : ambient,
      };
    });
    const commit = await log.append(stream, after, traced, { ...cause, trace: undefined });
    for (const release of releases) release.end();
    for (const event of commit.events) report(telemetry, event as StoredEvent);
    return commit;
  };
  return Object.assign(Object.create(log) as EventLog, { append });
}

/**
 * Begins an attempt's own trace, linked to what released it. The run's very first attempt instead carries on
 * the trace of the request that started the run, so that one trace shows the whole path.
 */
function startRelease({ tracer }: ServiceTelemetry, run: Stream, { type, data }: NewEvent): Span | undefined {
  if (type !== 'AttemptScheduled' && type !== 'RescoreRequested') return undefined;
  const { index, number } = parseAttemptId(data.attemptId);
  const isFirst = type === 'AttemptScheduled' && index === 0 && number === 1;
  const releaser = scopes.getStore()?.span;
  const attributes = {
    'greenroom.tenant': run.tenant,
    'greenroom.run.id': idOf(run),
    'greenroom.attempt.id': data.attemptId,
  };
  const links = releaser && !isFirst ? [{ context: releaser.spanContext() }] : [];
  const options = { kind: SpanKind.PRODUCER, attributes, links };
  return tracer.startSpan(`send ${type}`, options, isFirst ? currentContext() : ROOT_CONTEXT);
}

function report(telemetry: ServiceTelemetry, { type, data }: StoredEvent): void {
  const { metrics } = telemetry;
  const span = scopes.getStore()?.span;
  if (type === 'ToolAnswered') reportTool(telemetry, data);
  else if (type === 'AttemptEvaluated' && span) reportVerdicts(telemetry, span, data);
  else if (type === 'AttemptSettled') metrics.attempts.add(1, { 'greenroom.outcome': data.result.outcome });
  else if (type === 'RunFinished') metrics.runs.add(1, { 'greenroom.outcome': data.outcome });
  else if (type === 'DeliveryParked') metrics.parked.add(1, { 'messaging.consumer.group.name': data.consumer });
  else if (type === 'ConversationEnded') {
    span?.setAttribute('greenroom.end_reason', data.endReason);
    if (span && data.fault) telemetry.fail(span, data.fault.kind, data.fault.message);
  }
}

/** A saved response takes no time of its own, so the span marks when it was recorded. */
function reportTool(telemetry: ServiceTelemetry, { call }: EventData['ToolAnswered']): void {
  const attributes = {
    'gen_ai.operation.name': 'execute_tool',
    'gen_ai.tool.name': call.name,
    'gen_ai.tool.call.id': call.id,
    'greenroom.tool.origin': call.origin,
    ...telemetry.content(() => ({
      'gen_ai.tool.call.arguments': call.rawInput ?? JSON.stringify(call.input),
      'gen_ai.tool.call.result': JSON.stringify(call.output),
    })),
  };
  const span = telemetry.tracer.startSpan(`execute_tool ${call.name}`, { attributes }, currentContext());
  if (call.error !== undefined) telemetry.fail(span, 'tool_error', call.error);
  span.end();
}

function reportVerdicts(
  telemetry: ServiceTelemetry,
  span: Span,
  { result, verdicts }: EventData['AttemptEvaluated'],
): void {
  span.setAttribute('greenroom.outcome', result.outcome);
  for (const { id, score, outcome, reasoning } of verdicts) {
    span.addEvent('gen_ai.evaluation.result', {
      'gen_ai.evaluation.name': id,
      'gen_ai.evaluation.score.value': score,
      'gen_ai.evaluation.score.label': outcome,
      ...telemetry.content(() => ({ 'gen_ai.evaluation.explanation': reasoning })),
    });
  }
}
