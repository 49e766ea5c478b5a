export { ResultsProjectionModule } from './results-projection.module.ts';
export { READ_MODELS } from './collections.ts';
