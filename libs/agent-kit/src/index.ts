export * from './agent-kit.ts';
export * from './errors.ts';
