export * from './problem.ts';
export * from './refusal.ts';
export * from './suggest.ts';
