export { EXPORT_MEDIA_TYPE, type ExportHeader } from './file/format.ts';
export * from './file/open-export.ts';
export * from './file/signing.ts';
export * from './file/verify-export.ts';
export * from './file/write-export.ts';
