export * from './credentials.ts';
export * from './secrets.ts';
