import type { ServiceName } from '@greenroom/contracts';
import { EvaluatorModule } from '@greenroom/evaluator';
import { ResultsProjectionModule } from '@greenroom/results-projection';
import { RunOrchestratorModule } from '@greenroom/run-orchestrator';
import { startService, type Platform } from '@greenroom/service-kit';
import { SimulatorModule } from '@greenroom/simulator';
import { TestCatalogModule } from '@greenroom/test-catalog';
import { WebhooksModule } from '@greenroom/webhooks';

export { startGateway } from '@greenroom/gateway';

const MODULES = {
  'test-catalog': TestCatalogModule,
  'run-orchestrator': RunOrchestratorModule,
  simulator: SimulatorModule,
  evaluator: EvaluatorModule,
  'results-projection': ResultsProjectionModule,
};

/** Starts what `serve --service NAME` runs, for every name but the gateway's. */
export function startWorkers(name: Exclude<ServiceName, 'gateway'>, platform: Platform) {
  const workers = [startService(name, MODULES[name], platform)];
  if (name === 'run-orchestrator') workers.push(startService('webhooks', WebhooksModule, platform));
  return workers;
}
