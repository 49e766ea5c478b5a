export * from './embedded-backend.ts';
