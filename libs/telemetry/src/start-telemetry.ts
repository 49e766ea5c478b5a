import { setObserver } from './observer.ts';

export interface TelemetryOptions {
  version: string;
  /** Which of the two have a receiver. */
  traces: boolean;
  metrics: boolean;
  /** The share of traces that are kept, from 0 to 1. */
  sampleRatio: number;
  /** Whether spans may hold messages, tool traffic and error texts. */
  captureContent: boolean;
  warn: (error: unknown, message: string) => void;
}

/** Exports traces and metrics over OTLP/HTTP, to where the standard `OTEL_EXPORTER_OTLP_*` variables say. */
export async function startTelemetry(options: TelemetryOptions): Promise<void> {
  if (!options.traces && !options.metrics) return;
  const { OtelObserver } = await import('./otel/otel-observer.ts');
  setObserver(new OtelObserver(options));
}
