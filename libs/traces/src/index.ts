export * from './conventions.ts';
export * from './otlp.ts';
export * from './steps.ts';
export * from './trace-ids.ts';
export * from './turn-trace.ts';
export * from './wholeness.ts';
