export * from './read-suite-file.ts';
