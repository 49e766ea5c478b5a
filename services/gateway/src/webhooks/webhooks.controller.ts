import { Body, Controller, Delete, Get, HttpCode, Param, Post, Query } from '@nestjs/common';
import {
  ApiAcceptedResponse,
  ApiCreatedResponse,
  ApiExtraModels,
  ApiNoContentResponse,
  ApiOkResponse,
} from '@nestjs/swagger';
import { PageOf, PageQuery, Webhook, WEBHOOK_TOPICS, type Caller, type WebhookTopic } from '@greenroom/contracts';
import type { Problem } from '@greenroom/errors';
import { OneOf, Text, Url } from '@greenroom/validation';
import { Access, CurrentCaller } from '../access/access.ts';
import { WebhookDelivery } from './delivery.ts';
import { WebhookMessage } from './message.ts';
import { Webhooks } from './webhooks.ts';

class NewWebhook {
  @Url()
  url!: string;

  @OneOf(WEBHOOK_TOPICS, { optional: true, list: true, about: 'Default: run.finished.' })
  topics?: WebhookTopic[];

  static check({ topics }: NewWebhook): Problem[] {
    return topics?.length === 0
      ? [{ code: 'incomplete', path: ['topics'], message: 'Name at least one topic, or leave this out.' }]
      : [];
  }
}

class CreatedWebhook extends Webhook {
  @Text({ about: 'Verifies its messages. Shown this once.' })
  secret!: string;
}

class WebhookPage extends PageOf(Webhook) {}
class WebhookDeliveryPage extends PageOf(WebhookDelivery) {}

@ApiExtraModels(WebhookMessage)
@Controller('v1/webhooks')
export class WebhooksController {
  constructor(private readonly webhooks: Webhooks) {}

  @Get()
  @Access('admin')
  @ApiOkResponse({ type: WebhookPage })
  async listWebhooks(@CurrentCaller() { tenant }: Caller): Promise<WebhookPage> {
    return { items: await this.webhooks.list(tenant) };
  }

  @Post()
  @Access('admin')
  @ApiCreatedResponse({ type: CreatedWebhook })
  createWebhook(@CurrentCaller() caller: Caller, @Body() { url, topics = ['run.finished'] }: NewWebhook) {
    return this.webhooks.create(caller, url, topics);
  }

  @Delete(':webhookId')
  @Access('admin')
  @HttpCode(204)
  @ApiNoContentResponse()
  deleteWebhook(@CurrentCaller() caller: Caller, @Param('webhookId') id: string) {
    return this.webhooks.remove(caller, id);
  }

  @Get(':webhookId/deliveries')
  @Access('admin')
  @ApiOkResponse({ type: WebhookDeliveryPage })
  listDeliveries(@CurrentCaller() { tenant }: Caller, @Param('webhookId') id: string, @Query() query: PageQuery) {
    return this.webhooks.log(tenant, id, query);
  }

  @Post(':webhookId/deliveries/:deliveryId/resend')
  @Access('admin')
  @HttpCode(202)
  @ApiAcceptedResponse({ type: WebhookDelivery })
  resendDelivery(
    @CurrentCaller() { tenant }: Caller,
    @Param('webhookId') id: string,
    @Param('deliveryId') deliveryId: string,
  ) {
    return this.webhooks.resend(tenant, id, deliveryId);
  }
}
