export { TestCatalogModule } from './test-catalog.module.ts';
