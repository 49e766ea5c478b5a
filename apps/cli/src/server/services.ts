import type { ServiceName } from '@greenroom/contracts';
import { EvaluatorModule } from '@greenroom/evaluator';
import { ResultsProjectionModule } from '@greenroom/results-projection';
import { RunOrchestratorModule } from '@greenroom/run-orchestrator';
import { startService, type Platform } from '@greenroom/service-kit';
import { SimulatorModule } from '@greenroom/simulator';
import { TestCatalogModule } from '@greenroom/test-catalog';

export { startGateway } from '@greenroom/gateway';

const MODULES = {
  'test-catalog': TestCatalogModule,
  'run-orchestrator': RunOrchestratorModule,
  simulator: SimulatorModule,
  evaluator: EvaluatorModule,
  'results-projection': ResultsProjectionModule,
};

export const startWorker = (name: Exclude<ServiceName, 'gateway'>, platform: Platform) =>
  startService(name, MODULES[name], platform);
