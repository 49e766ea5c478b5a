export * from './match.ts';
export * from './search.ts';
