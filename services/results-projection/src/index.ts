export { ResultsProjectionModule } from './results-projection.module.ts';
