export * from './attempt-report.ts';
export * from './conversation-view.ts';
export * from './deciding-attempt.ts';
export * from './gaps.ts';
export * from './lineup.ts';
export * from './run-view.ts';
export * from './spend.ts';
export * from './transcript.ts';
