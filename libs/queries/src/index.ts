export * from './conversation-report.ts';
export * from './frozen-plan.ts';
export * from './require-suite.ts';
export * from './run-reader.ts';
export * from './run-starts.ts';
export * from './scenario-content.ts';
export * from './world-texts.ts';
