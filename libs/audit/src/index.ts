export { EXPORT_MEDIA_TYPE } from './file/format.ts';
export * from './file/open-export.ts';
export * from './file/signing.ts';
export * from './file/verify-export.ts';
export * from './file/write-export.ts';
export * from './record/run-record.ts';
export * from './replay/divergence.ts';
export * from './replay/replay-attempt.ts';
export * from './replay/replay-run.ts';
