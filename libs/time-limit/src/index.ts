export * from './time-limited-worker.ts';
