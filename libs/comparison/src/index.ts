export * from './read-comparison.ts';
