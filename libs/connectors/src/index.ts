export type * from './connector.ts';
export * from './connectors.ts';
export * from './traits.ts';
