import { Injectable } from '@nestjs/common';
import { newId, OPERATOR_TENANT, type AccessRole, type ApiKey, type Caller } from '@greenroom/contracts';
import { Refusal } from '@greenroom/errors';
import { Tenants } from '../tenants/tenants.ts';
import { FIRST_START, makeKey } from './api-key.ts';
import { requireRole, type Principal } from './principal.ts';

const MAX_KEYS = 1000;

const withoutHash = ({ id, name, role, createdAt }: ApiKey): ApiKey => ({ id, name, role, createdAt });

@Injectable()
export class Keys {
  constructor(private readonly tenants: Tenants) {}

  async list(tenant: string): Promise<ApiKey[]> {
    return Array.from((await this.tenants.get(tenant)).keys.values(), withoutHash);
  }

  async create(caller: Caller, name: string, role: AccessRole): Promise<ApiKey & { key: string }> {
    if (role === 'operator' && caller.tenant !== OPERATOR_TENANT)
      throw new Refusal('invalid', "Only the operator's own tenant can have a key with the operator role.");
    const { key, keyId, created } = makeKey(caller.tenant, name, role);
    const tenant = await this.tenants.change(caller, ({ keys }) => {
      if (keys.size >= MAX_KEYS) throw new Refusal('conflict', `A tenant has at most ${MAX_KEYS} keys. Revoke one.`);
      return [created];
    });
    return { ...withoutHash(tenant.keys.get(keyId)!), key };
  }

  async revoke(caller: Caller, principal: Principal, keyId: string): Promise<void> {
    await this.tenants.change(caller, ({ keys }) => {
      const key = keys.get(keyId);
      if (!key) throw new Refusal('not_found', 'There is no such key.');
      requireRole(principal, key.role);
      return [{ type: 'KeyRevoked', data: { keyId } }];
    });
  }

  /** Creates the operator's first key, unless one exists. If gateways start together, only one of them creates it. */
  async createOperatorKey(): Promise<string | undefined> {
    const { key, keyId, created } = makeKey(OPERATOR_TENANT, 'Operator', 'operator');
    const caller = { tenant: OPERATOR_TENANT, actor: FIRST_START, causation: `start/${newId()}` };
    const tenant = await this.tenants.change(caller, ({ keys }) =>
      keys.values().some(({ role }) => role === 'operator') ? [] : [created],
    );
    return tenant.keys.has(keyId) ? key : undefined;
  }
}
