import { Inject, Injectable } from '@nestjs/common';
import { hashOf } from '@greenroom/backend';
import { OPERATOR_TENANT, type TenantLimits } from '@greenroom/contracts';
import { Refusal } from '@greenroom/errors';
import { Secrets } from '@greenroom/secrets';
import { Settings } from '@greenroom/settings';
import { SUSPENDED, type TenantState } from '@greenroom/tenants';
import { GATEWAY_OPTIONS, type GatewayOptions } from '../gateway-options.ts';
import { Tenants } from '../tenants/tenants.ts';
import { FIRST_START, parseKey } from './api-key.ts';
import type { Principal } from './principal.ts';
import { Tokens } from './tokens.ts';

export interface Authenticated {
  principal: Principal;
  /** Those that the operator has set for the principal's tenant. */
  limits: TenantLimits;
  suspended?: boolean;
}

/**
 * Identifies the caller from a key or token. It reads the log each time, so a revocation or a suspension takes effect at
 * once on every gateway.
 */
@Injectable()
export class Authenticator {
  /** The operator's keys that are configured rather than stored: their ids by their hashes. */
  private readonly configured = new Map<string, string>();

  constructor(
    private readonly tenants: Tenants,
    private readonly tokens: Tokens,
    private readonly settings: Settings,
    secrets: Secrets,
    @Inject(GATEWAY_OPTIONS) { processKey }: GatewayOptions,
  ) {
    const adminKey = settings.GREENROOM_ADMIN_KEY;
    // The id is derived from the key, so changing the key invalidates the tokens that were issued with it.
    if (adminKey) this.configured.set(hashOf(adminKey), secrets.keyFor(`id of ${adminKey}`).toString('hex', 0, 8));
    if (processKey) this.configured.set(hashOf(processKey), 'local');
  }

  async authenticate(authorization = ''): Promise<Authenticated> {
    const bearer = /^Bearer +(.+)$/i.exec(authorization)?.[1];
    if (!bearer) throw new Refusal('unauthenticated', 'Send a key as `Authorization: Bearer KEY`.');
    const found = (await this.byKey(bearer)) ?? (await this.byToken(bearer));
    if (!found) throw new Refusal('unauthenticated', 'The key or token is not valid here, or has been revoked.');
    if (found.suspended) throw new Refusal('tenant_suspended', SUSPENDED);
    return found;
  }

  private async byKey(bearer: string): Promise<Authenticated | undefined> {
    const hash = hashOf(bearer);
    const keyId = this.configured.get(hash);
    if (keyId)
      return { principal: { tenant: OPERATOR_TENANT, actor: 'operator', role: 'operator', keyId }, limits: {} };

    const named = parseKey(bearer);
    if (!named) return undefined;
    const tenant = await this.tenants.load(named.tenant);
    const key = this.storedKey(tenant, named.keyId);
    if (key?.hash !== hash) return undefined;
    const actor = key.createdBy === FIRST_START ? 'operator' : `key:${key.id}`;
    return { principal: { ...named, actor, role: key.role }, limits: tenant.limits, suspended: tenant.suspended };
  }

  private async byToken(bearer: string): Promise<Authenticated | undefined> {
    const principal = await this.tokens.verify(bearer);
    if (!principal) return undefined;
    const tenant = await this.tenants.load(principal.tenant);
    const isKeyInForce =
      this.storedKey(tenant, principal.keyId) ?? this.configured.values().some((id) => id === principal.keyId);
    return isKeyInForce ? { principal, limits: tenant.limits, suspended: tenant.suspended } : undefined;
  }

  /** GREENROOM_ADMIN_KEY takes the place of the operator's key that was made at the first start. */
  private storedKey(tenant: TenantState, keyId: string) {
    const key = tenant.keys.get(keyId);
    return key?.createdBy === FIRST_START && this.settings.GREENROOM_ADMIN_KEY ? undefined : key;
  }
}
