import { Module } from '@nestjs/common';
import { TenantsModule } from '../tenants/tenants.module.ts';
import { Deliveries } from './deliveries.ts';
import { WebhooksController } from './webhooks.controller.ts';
import { Webhooks } from './webhooks.ts';

@Module({ imports: [TenantsModule], controllers: [WebhooksController], providers: [Deliveries, Webhooks] })
export class WebhooksModule {}
