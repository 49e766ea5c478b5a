export * from './backend.ts';
export * from './bus.ts';
export * from './conflicts.ts';
export * from './document-store.ts';
export * from './envelope.ts';
export * from './event-log.ts';
export * from './list-page.ts';
