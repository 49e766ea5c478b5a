export * from './chat-client.ts';
export type * from './chat.ts';
export * from './endpoint.ts';
export * from './model-clients.ts';
export * from './pacer.ts';
export * from './redactor.ts';
export * from './retry.ts';
export * from './setback.ts';
export * from './structured.ts';
