export type * from './connector.ts';
export * from './connectors.ts';
export { meaningOf, reported } from './reports.ts';
export * from './tool-token.ts';
export * from './traits.ts';
