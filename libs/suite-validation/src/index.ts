export * from './contradictions.ts';
export * from './suite-validator.ts';
export * from './validate-suite.ts';
export * from './vocabulary.ts';
export { patternProblems } from './patterns.ts';
export { prohibitionProblems } from './unmatchable-inputs.ts';
export { loadWorld, stateCheckProblems, worldCheckProblems } from './worlds.ts';
