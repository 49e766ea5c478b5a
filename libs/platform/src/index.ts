export * from './definitions.ts';
export * from './platform-connections.ts';
