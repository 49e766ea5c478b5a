export * from './refusal.ts';
export * from './suggest.ts';
