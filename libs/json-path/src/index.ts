export * from './path-finder.ts';
export { isEventTest, leadingKeysOf, pathProblem } from './syntax.ts';
