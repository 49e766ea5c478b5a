import { Module } from '@nestjs/common';
import { OutboundModule } from '@greenroom/outbound';
import { TenantsModule } from '../tenants/tenants.module.ts';
import { Tenants } from '../tenants/tenants.ts';
import { Courier } from './courier.ts';
import { Deliveries } from './deliveries.ts';
import { Dispatcher } from './dispatcher.ts';
import { WebhooksController } from './webhooks.controller.ts';
import { Webhooks } from './webhooks.ts';

@Module({ imports: [TenantsModule], controllers: [WebhooksController], providers: [Deliveries, Webhooks] })
export class WebhooksModule {}

/** The part of the gateway that runs on the bus. */
@Module({ imports: [OutboundModule], controllers: [Dispatcher], providers: [Courier, Deliveries, Tenants] })
export class WebhookWorkerModule {}
