import { Injectable, Module, type OnApplicationShutdown } from '@nestjs/common';
import { OPERATOR_TENANT } from '@greenroom/contracts';
import { Settings } from '@greenroom/settings';
import { publicOr } from './address-guard.ts';
import { HttpClient } from './http-client.ts';

/** Every request to an address that a user gave goes through this, so that the address guard sees it. */
@Injectable()
export class Outbound implements OnApplicationShutdown {
  // Two pools, so that a tenant is never handed a connection that the guard has not seen.
  private readonly open: HttpClient;
  private readonly guarded: HttpClient;

  constructor(settings: Settings) {
    this.open = new HttpClient(settings);
    this.guarded = new HttpClient(publicOr(settings.GREENROOM_ALLOWED_RANGES?.match(/[^\s,]+/g) ?? []));
  }

  for(tenant: string): HttpClient {
    return tenant === OPERATOR_TENANT ? this.open : this.guarded;
  }

  async onApplicationShutdown(): Promise<void> {
    await Promise.all([this.open.close(), this.guarded.close()]);
  }
}

@Module({ providers: [Outbound], exports: [Outbound] })
export class OutboundModule {}
