import { Module } from '@nestjs/common';
import { OutboundModule } from '@greenroom/outbound';
import { Receipts } from './idempotency/receipts.ts';
import { ErasureListener } from './operations/erasure-listener.ts';
import { Tenants } from './tenants/tenants.ts';
import { Courier } from './webhooks/courier.ts';
import { Deliveries } from './webhooks/deliveries.ts';
import { Dispatcher } from './webhooks/dispatcher.ts';

/** The part of the gateway that runs on the bus. */
@Module({
  imports: [OutboundModule],
  controllers: [Dispatcher, ErasureListener],
  providers: [Courier, Deliveries, Receipts, Tenants],
})
export class WorkerModule {}
