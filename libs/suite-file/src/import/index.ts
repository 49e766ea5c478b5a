export { listAll } from './files.ts';
export { importFile, readCriteria } from './import-file.ts';
export { readRecordings } from './logs/recordings.ts';
