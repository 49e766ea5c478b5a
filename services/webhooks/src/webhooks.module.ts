import { Module } from '@nestjs/common';
import { OutboundModule } from '@greenroom/outbound';
import { Deliveries } from './deliveries.ts';
import { Dispatcher } from './dispatcher.ts';
import { Endpoints } from './endpoints.ts';
import { Feed } from './feed.ts';
import { Sender } from './sender.ts';
import { WebhooksController } from './webhooks.controller.ts';

@Module({
  imports: [OutboundModule],
  controllers: [WebhooksController],
  providers: [Deliveries, Dispatcher, Endpoints, Feed, Sender],
})
export class WebhooksModule {}
