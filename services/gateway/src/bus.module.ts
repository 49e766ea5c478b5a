import { setTimeout } from 'node:timers/promises';
import { Controller, Module } from '@nestjs/common';
import { EventPattern, MessagePattern } from '@nestjs/microservices';
import { Bus } from '@greenroom/backend';
import { Webhooks, type Answer, type Asked, type StoredEvent } from '@greenroom/contracts';
import { Refusal } from '@greenroom/errors';
import { causedBy, Stopping, sweepAfter } from '@greenroom/service-kit';
import { Receipts } from './idempotency/receipts.ts';
import { Tenants } from './tenants/tenants.ts';

const FORWARD_RETRY_MS = 1000;

@Controller()
class BusController {
  constructor(
    private readonly bus: Bus,
    private readonly tenants: Tenants,
    private readonly receipts: Receipts,
    private readonly stopping: Stopping,
  ) {}

  @MessagePattern(Webhooks.disable)
  async disableWebhook({ caller, input }: Asked<typeof Webhooks.disable>): Answer<typeof Webhooks.disable> {
    await this.tenants.change(caller, () => [{ type: 'WebhookDisabled', data: input }]);
  }

  @EventPattern('RunErased')
  async onRunErased(event: StoredEvent<'RunErased'>) {
    const erase = () => this.receipts.eraseAnswersAbout(event.data.tenant, event.data.runId);
    await erase();
    await this.forwardToWebhooks(event);
    await sweepAfter(event, this.stopping.signal, erase);
  }

  /**
   * In 0.1.0 the gateway sent webhooks, so commits of that release owe it these events, and owe `webhooks` nothing.
   * During an upgrade the webhooks service may not be running yet. Wait for it, because failing would park the event.
   */
  @EventPattern(['RunStarted', 'RunFinished'])
  async forwardToWebhooks(event: Asked<typeof Webhooks.forward>['input']): Promise<void> {
    const caller = { ...causedBy('gateway', event), tenant: event.tenant };
    for (;;) {
      try {
        return await this.bus.ask(Webhooks.forward, caller, event);
      } catch (error) {
        if (!(error instanceof Refusal && error.kind === 'unavailable')) throw error;
        await setTimeout(FORWARD_RETRY_MS, undefined, { signal: this.stopping.signal });
      }
    }
  }
}

/** What the gateway takes from the bus: changes to the data that it owns. */
@Module({ controllers: [BusController], providers: [Receipts, Tenants] })
export class BusModule {}
