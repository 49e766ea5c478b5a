export * from './http-client.ts';
export * from './outbound-error.ts';
export * from './outbound.ts';
