import { readEnvironment, type Warn } from './environment.ts';
import { setObserver } from './observer.ts';

/** Exports traces and metrics over OTLP/HTTP, as the standard `OTEL_*` variables say. */
export async function startTelemetry(environment: NodeJS.ProcessEnv, version: string, warn: Warn): Promise<void> {
  const { settings, warnings } = readEnvironment(environment);
  for (const warning of warnings) warn(undefined, warning);
  if (!settings) return;
  const { OtelObserver } = await import('./otel/otel-observer.ts');
  setObserver(new OtelObserver({ ...settings, version, warn }));
}
