export * from './observer.ts';
export * from './start-telemetry.ts';
