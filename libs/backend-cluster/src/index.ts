export * from './cluster-backend.ts';
