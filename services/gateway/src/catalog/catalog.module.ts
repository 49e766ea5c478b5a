import { Module } from '@nestjs/common';
import { AgentCatalogController } from './agent-catalog.controller.ts';
import { GroupsController } from './groups.controller.ts';
import { LibraryController } from './library.controller.ts';
import { PointsController } from './points.controller.ts';
import { PreparationController } from './preparation.controller.ts';
import { ScenariosController } from './scenarios.controller.ts';

@Module({
  controllers: [
    AgentCatalogController,
    GroupsController,
    LibraryController,
    PointsController,
    PreparationController,
    ScenariosController,
  ],
})
export class CatalogModule {}
