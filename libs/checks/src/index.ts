export type * from './check.ts';
export * from './registry.ts';
export type { CheckName, Criterion } from '@greenroom/definitions';
export { isOperator, OPERATORS, type Operator } from '@greenroom/json';
