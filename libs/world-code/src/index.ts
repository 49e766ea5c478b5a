export type { CheckJob, CodeText, Exports, Failure, ToolJob } from './jobs.ts';
export * from './run-code.ts';
