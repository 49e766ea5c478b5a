export { SimulatorModule } from './simulator.module.ts';
