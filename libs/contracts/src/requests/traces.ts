import type { AgentSpan } from '../records/span.ts';
import { request } from './request.ts';

/** Where agents export OTLP. */
export const TRACES_PATH = 'v1/traces';

/** Any simulator records spans for an attempt that has ended. It is `unavailable` for one that has not. */
export const RECORD_LATE_SPANS = request<{ traceKey: string; spans: AgentSpan[] }, void>('simulator.recordLateSpans');
