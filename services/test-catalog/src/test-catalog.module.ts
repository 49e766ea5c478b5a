import { Module } from '@nestjs/common';
import { ModelsModule } from '@greenroom/models';
import { AgentStore } from './agent/agent-store.ts';
import { AgentsController } from './agent/agents.controller.ts';
import { Concealer } from './concealer.ts';
import { CriteriaController } from './criterion/criteria.controller.ts';
import { ErasureController } from './erasure/erasure.controller.ts';
import { Eraser } from './erasure/eraser.ts';
import { Remains } from './erasure/remains.ts';
import { PlansController } from './plan/plans.controller.ts';
import { Plans } from './plan/plans.ts';
import { PointPlans } from './point/point-plans.ts';
import { PointsController } from './point/points.controller.ts';
import { PreparationController } from './preparation/preparation.controller.ts';
import { GroupsController } from './scenario/groups.controller.ts';
import { ScenariosController } from './scenario/scenarios.controller.ts';
import { SecretsInUseController } from './secrets-in-use.controller.ts';
import { Editor } from './suite/editor.ts';
import { PushController } from './suite/push.controller.ts';
import { ScenarioContents } from './suite/scenario-contents.ts';
import { SuiteStore } from './suite/suite-store.ts';
import { SuiteWorlds } from './suite/suite-worlds.ts';
import { SuitesController } from './suite/suites.controller.ts';
import { Validation } from './validation.ts';

@Module({
  imports: [ModelsModule],
  controllers: [
    AgentsController,
    CriteriaController,
    ErasureController,
    GroupsController,
    PlansController,
    PointsController,
    PreparationController,
    PushController,
    ScenariosController,
    SecretsInUseController,
    SuitesController,
  ],
  providers: [
    AgentStore,
    Concealer,
    Editor,
    Eraser,
    Plans,
    PointPlans,
    Remains,
    ScenarioContents,
    SuiteStore,
    SuiteWorlds,
    Validation,
  ],
})
export class TestCatalogModule {}
