export { RunOrchestratorModule } from './run-orchestrator.module.ts';
