import { Module } from '@nestjs/common';
import { Concealer } from './concealer.ts';
import { PlansController } from './plan/plans.controller.ts';
import { Plans } from './plan/plans.ts';
import { Store } from './store.ts';
import { PushController } from './suite/push.controller.ts';

@Module({ controllers: [PlansController, PushController], providers: [Concealer, Plans, Store] })
export class TestCatalogModule {}
