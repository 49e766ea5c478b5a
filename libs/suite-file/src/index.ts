export * from './read-suite-file.ts';
export { readText } from './read-text.ts';
