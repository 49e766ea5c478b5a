import { Body, Controller, Delete, Get, HttpCode, Param, Post, Query } from '@nestjs/common';
import {
  ApiAcceptedResponse,
  ApiCreatedResponse,
  ApiExtraModels,
  ApiNoContentResponse,
  ApiOkResponse,
} from '@nestjs/swagger';
import { Bus } from '@greenroom/backend';
import {
  newId,
  PageOf,
  PageQuery,
  Webhook,
  WebhookDelivery,
  WebhookMessage,
  Webhooks,
  WEBHOOK_TOPICS,
  type Caller,
  type WebhookTopic,
} from '@greenroom/contracts';
import { Refusal, type Problem } from '@greenroom/errors';
import { Secrets } from '@greenroom/secrets';
import type { TenantState } from '@greenroom/tenants';
import { OneOf, Text, Url } from '@greenroom/validation';
import { Access, CurrentCaller } from '../access/access.ts';
import { Tenants } from './tenants.ts';

const MAX_WEBHOOKS = 20;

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

/** A tenant's webhooks are settings in its stream. Sending them is the job of services/webhooks. */
@ApiExtraModels(WebhookMessage)
@Controller('v1/webhooks')
export class WebhooksController {
  constructor(
    private readonly tenants: Tenants,
    private readonly secrets: Secrets,
    private readonly bus: Bus,
  ) {}

  @Get()
  @Access('admin')
  @ApiOkResponse({ type: WebhookPage })
  async listWebhooks(@CurrentCaller() { tenant }: Caller): Promise<WebhookPage> {
    return { items: [...(await this.tenants.load(tenant)).webhooks.values()] };
  }

  @Post()
  @Access('admin')
  @ApiCreatedResponse({ type: CreatedWebhook })
  async createWebhook(@CurrentCaller() caller: Caller, @Body() { url, topics = ['run.finished'] }: NewWebhook) {
    const webhookId = newId();
    const tenant = await this.tenants.change(caller, ({ webhooks }) => {
      if (webhooks.size >= MAX_WEBHOOKS)
        throw new Refusal('conflict', `A tenant has at most ${MAX_WEBHOOKS} webhooks.`);
      return [{ type: 'WebhookCreated', data: { webhookId, url, topics: [...new Set(topics)] } }];
    });
    return { ...webhookIn(tenant, webhookId), secret: this.secrets.webhookSecret(caller.tenant, webhookId) };
  }

  @Delete(':webhookId')
  @Access('admin')
  @HttpCode(204)
  @ApiNoContentResponse()
  async deleteWebhook(@CurrentCaller() caller: Caller, @Param('webhookId') id: string) {
    await this.tenants.change(caller, (tenant) => [
      { type: 'WebhookRemoved', data: { webhookId: webhookIn(tenant, id).id } },
    ]);
  }

  @Get(':webhookId/deliveries')
  @Access('admin')
  @ApiOkResponse({ type: WebhookDeliveryPage })
  async listDeliveries(
    @CurrentCaller() caller: Caller,
    @Param('webhookId') webhookId: string,
    @Query() query: PageQuery,
  ) {
    webhookIn(await this.tenants.load(caller.tenant), webhookId);
    return this.bus.ask(Webhooks.deliveries, caller, { ...query, webhookId });
  }

  @Post(':webhookId/deliveries/:deliveryId/resend')
  @Access('admin')
  @HttpCode(202)
  @ApiAcceptedResponse({ type: WebhookDelivery })
  async resendDelivery(
    @CurrentCaller() caller: Caller,
    @Param('webhookId') webhookId: string,
    @Param('deliveryId') deliveryId: string,
  ) {
    const { disabled } = webhookIn(await this.tenants.load(caller.tenant), webhookId);
    if (disabled) throw new Refusal('conflict', 'The endpoint answered 410 Gone. Create a new webhook.');
    return this.bus.ask(Webhooks.resend, caller, { webhookId, deliveryId });
  }
}

function webhookIn({ webhooks }: TenantState, id: string): Webhook {
  const webhook = webhooks.get(id);
  if (!webhook) throw new Refusal('not_found', 'There is no such webhook.');
  return webhook;
}
