export * from './run-code.ts';
