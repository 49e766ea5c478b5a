export { AgentServer } from './agent-server.ts';
export { importSentFiles } from './import/import-sent-files.ts';
export * from './read-suite-file.ts';
export { readText } from './read-text.ts';
export * from './suite-schema.ts';

// A plain `greenroom run` needs none of these, nor the libraries behind them.
export const loadImporter = () => import('./import/index.ts');
export const loadWriter = () => import('./write-suite-file.ts');
