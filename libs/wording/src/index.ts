// What the workspace, the reports and the CLI all say, as plain text that each escapes in its own way.
// It runs in the browser, so it imports only types from other libraries.
export * from './comparisons.ts';
export * from './conversations.ts';
export * from './gaps.ts';
export * from './next-steps.ts';
export * from './numbers.ts';
export * from './runs.ts';
export * from './text.ts';
