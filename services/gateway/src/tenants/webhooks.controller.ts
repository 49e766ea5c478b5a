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
import { ownSecretName, WEBHOOK_SECRET, type TenantState } from '@greenroom/tenants';
import { Flag, OneOf, Text, Url } from '@greenroom/validation';
import { Access, CurrentCaller, CurrentPrincipal } from '../access/access.ts';
import { requireRole, type Principal } from '../access/principal.ts';
import { Tenants } from './tenants.ts';

const MAX_WEBHOOKS = 20;

class NewWebhook {
  @Url()
  url!: string;

  @OneOf(WEBHOOK_TOPICS, { optional: true, list: true, about: 'Default: run.finished.' })
  topics?: WebhookTopic[];

  @Flag({ optional: true, about: "For the operator: hear of every tenant's runs." })
  allTenants?: boolean;

  @Text({
    optional: true,
    pattern: WEBHOOK_SECRET,
    hint: 'Give `whsec_` and 24 to 64 bytes in Base64, such as `openssl rand -base64 32` prints.',
    about: 'Signs its messages. Default: one that Greenroom makes.',
  })
  secret?: string;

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
  async listWebhooks(@CurrentPrincipal() principal: Principal): Promise<WebhookPage> {
    return { items: webhooksFor(principal, await this.tenants.load(principal.tenant)) };
  }

  @Post()
  @Access('admin')
  @ApiCreatedResponse({ type: CreatedWebhook })
  async createWebhook(
    @CurrentCaller() caller: Caller,
    @CurrentPrincipal() principal: Principal,
    @Body() { url, topics = ['run.finished'], allTenants, secret }: NewWebhook,
  ) {
    if (allTenants) requireRole(principal, 'operator');
    const webhookId = newId();
    const data = { webhookId, url, topics: [...new Set(topics)], allTenants, hasOwnSecret: secret ? true : undefined };
    const given = secret ? [{ name: ownSecretName(webhookId), url, value: secret }] : [];
    const tenant = await this.secrets.saveWith(caller.tenant, given, async (addMissing) => {
      await addMissing();
      return this.tenants.change(caller, ({ webhooks }) => {
        if (webhooks.size >= MAX_WEBHOOKS)
          throw new Refusal('conflict', `A tenant has at most ${MAX_WEBHOOKS} webhooks.`);
        return [{ type: 'WebhookCreated', data }];
      });
    });
    const webhook = webhookIn(principal, tenant, webhookId);
    return { ...webhook, secret: secret ?? this.secrets.webhookSecret(caller.tenant, webhookId) };
  }

  @Delete(':webhookId')
  @Access('admin')
  @HttpCode(204)
  @ApiNoContentResponse()
  async deleteWebhook(
    @CurrentCaller() caller: Caller,
    @CurrentPrincipal() principal: Principal,
    @Param('webhookId') id: string,
  ) {
    await this.tenants.change(caller, (tenant) => [
      { type: 'WebhookRemoved', data: { webhookId: webhookIn(principal, tenant, id).id } },
    ]);
    await this.secrets.forget(caller.tenant, ownSecretName(id));
  }

  @Get(':webhookId/deliveries')
  @Access('admin')
  @ApiOkResponse({ type: WebhookDeliveryPage })
  async listDeliveries(
    @CurrentCaller() caller: Caller,
    @CurrentPrincipal() principal: Principal,
    @Param('webhookId') webhookId: string,
    @Query() query: PageQuery,
  ) {
    webhookIn(principal, await this.tenants.load(caller.tenant), webhookId);
    return this.bus.ask(Webhooks.deliveries, caller, { ...query, webhookId });
  }

  @Post(':webhookId/deliveries/:deliveryId/resend')
  @Access('admin')
  @HttpCode(202)
  @ApiAcceptedResponse({ type: WebhookDelivery })
  async resendDelivery(
    @CurrentCaller() caller: Caller,
    @CurrentPrincipal() principal: Principal,
    @Param('webhookId') webhookId: string,
    @Param('deliveryId') deliveryId: string,
  ) {
    const { disabled } = webhookIn(principal, await this.tenants.load(caller.tenant), webhookId);
    if (disabled) throw new Refusal('conflict', 'The endpoint answered 410 Gone. Create a new webhook.');
    return this.bus.ask(Webhooks.resend, caller, { webhookId, deliveryId });
  }
}

/** An admin of the operator's own tenant is not the operator, and must learn nothing of other tenants. */
const webhooksFor = ({ role }: Principal, { webhooks }: TenantState): Webhook[] =>
  [...webhooks.values()].filter(({ allTenants }) => !allTenants || role === 'operator');

function webhookIn(principal: Principal, tenant: TenantState, id: string): Webhook {
  const webhook = webhooksFor(principal, tenant).find((one) => one.id === id);
  if (!webhook) throw new Refusal('not_found', 'There is no such webhook.');
  return webhook;
}
