export { READ_MODELS } from './collections.ts';
export { Generations } from './generations/generations.ts';
export { ResultsProjectionModule } from './results-projection.module.ts';
