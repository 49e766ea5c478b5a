export { EvaluatorModule } from './evaluator.module.ts';
