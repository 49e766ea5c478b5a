export * from './contradictions.ts';
export * from './suite-validator.ts';
export * from './validate-suite.ts';
export * from './vocabulary.ts';
export * from './standalone.ts';
export { patternProblems } from './patterns.ts';
export { loadWorld, stateCheckProblems, worldCheckProblems } from './worlds.ts';
