const PROTOCOLS = ['http/json', 'http/protobuf', 'grpc'] as const;
export type Protocol = Exclude<(typeof PROTOCOLS)[number], 'grpc'>;

const EXPORTERS = ['otlp', 'none', 'console', 'logging', 'zipkin', 'jaeger', 'prometheus', 'otlp/stdout'];
const SAMPLERS = ['always_on', 'always_off', 'traceidratio'].flatMap((name) => [name, `parentbased_${name}`]);
/** Greenroom has no log events, so `event_only` leaves it nowhere to put content. */
const CAPTURES = { yes: ['true', 'span_only', 'span_and_event'], no: ['false', 'no_content', 'event_only'] };

export interface TelemetrySettings {
  /** How each signal is sent. Absent when it is off. */
  traces?: Protocol;
  metrics?: Protocol;
  /** The share of traces that are kept, from 0 to 1. */
  sampleRatio: number;
  /** Whether spans may hold messages, tool traffic and error texts. */
  captureContent: boolean;
}

/**
 * The standard `OTEL_*` variables. As their specification demands, case is ignored, and a value that cannot be used
 * is never an error: it may well be meant for the user's own agent. No warning repeats a value, which may be secret.
 */
class Variables {
  readonly warnings = new Set<string>();

  constructor(private readonly environment: NodeJS.ProcessEnv) {}

  text(name: string): string | undefined {
    return this.environment[`OTEL_${name}`]?.trim().toLowerCase() || undefined;
  }

  oneOf<T extends string>(name: string, choices: readonly T[]): T | undefined {
    const given = this.text(name);
    const choice = choices.find((known) => known === given);
    if (given && !choice) this.warn(name, `is ignored. Greenroom knows ${choices.join(', ')}.`);
    return choice;
  }

  warn(name: string, problem: string): undefined {
    this.warnings.add(`OTEL_${name} ${problem}`);
  }
}

function protocolOf(signal: 'TRACES' | 'METRICS', variables: Variables): Protocol | undefined {
  const endpoint = [`EXPORTER_OTLP_${signal}_ENDPOINT`, 'EXPORTER_OTLP_ENDPOINT'].find((name) => variables.text(name));
  if (!endpoint) return undefined;

  const exporters = variables.text(`${signal}_EXPORTER`)?.split(/\s*,\s*/);
  if (exporters && !exporters.includes('otlp')) {
    if (exporters.some((name) => EXPORTERS.includes(name))) return undefined;
    variables.warn(`${signal}_EXPORTER`, 'is ignored. Greenroom knows otlp and none.');
  }

  const off = `Greenroom sends no ${signal.toLowerCase()}.`;
  if (!/^https?:$/.test(URL.parse(variables.text(endpoint)!)?.protocol ?? ''))
    return variables.warn(endpoint, `does not start with http:// or https://, so ${off}`);
  for (const name of [`EXPORTER_OTLP_${signal}_PROTOCOL`, 'EXPORTER_OTLP_PROTOCOL']) {
    const protocol = variables.oneOf(name, PROTOCOLS);
    if (protocol === 'grpc') return variables.warn(name, `is grpc, not http/protobuf or http/json, so ${off}`);
    if (protocol) return protocol;
  }
  return 'http/json';
}

function sampleRatioOf(sampler: string | undefined, variables: Variables): number {
  if (sampler?.endsWith('always_on')) return 1;
  if (sampler?.endsWith('always_off')) return 0;
  const ratio = Number(variables.text('TRACES_SAMPLER_ARG') ?? 1);
  if (ratio >= 0 && ratio <= 1) return ratio;
  variables.warn('TRACES_SAMPLER_ARG', 'is ignored. Greenroom takes a number from 0 to 1.');
  return 1;
}

function settingsOf(variables: Variables): TelemetrySettings | undefined {
  if (variables.text('SDK_DISABLED') === 'true') return undefined;
  const [traces, metrics] = [protocolOf('TRACES', variables), protocolOf('METRICS', variables)];
  // With no OTLP endpoint set, the other variables are ignored without a warning.
  if (!traces && !metrics) return undefined;

  variables.oneOf('SDK_DISABLED', ['true', 'false']);
  const sampler = variables.oneOf('TRACES_SAMPLER', SAMPLERS);
  const capture = variables.oneOf('INSTRUMENTATION_GENAI_CAPTURE_MESSAGE_CONTENT', [...CAPTURES.yes, ...CAPTURES.no]);
  return {
    traces: sampler === 'always_off' ? undefined : traces,
    metrics,
    sampleRatio: sampleRatioOf(sampler, variables),
    captureContent: CAPTURES.yes.includes(capture ?? ''),
  };
}

/** There are no settings when nothing is to be sent. */
export function readEnvironment(environment: NodeJS.ProcessEnv): { settings?: TelemetrySettings; warnings: string[] } {
  const variables = new Variables(environment);
  return { settings: settingsOf(variables), warnings: [...variables.warnings] };
}

export type Warn = (error: unknown, message: string) => void;

export interface TelemetryOptions extends TelemetrySettings {
  version: string;
  warn: Warn;
}
