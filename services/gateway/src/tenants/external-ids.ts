import { Injectable } from '@nestjs/common';
import { DocumentStore, EventLog, hashOf } from '@greenroom/backend';
import { newId, OPERATOR_TENANT, tenantStream, type Caller } from '@greenroom/contracts';
import { Refusal } from '@greenroom/errors';
import { EXTERNAL_IDS, type TenantState } from '@greenroom/tenants';
import { Tenants, type FoundTenant } from './tenants.ts';

type Claim = NonNullable<typeof EXTERNAL_IDS.holds>;

const MAX_LENGTH = 200;

function keyOf(externalId: string): string {
  // It has to work as one segment of a URL.
  if (externalId.length > MAX_LENGTH || !/[^.\s]/.test(externalId) || /\p{Cc}/u.test(externalId))
    throw new Refusal('invalid', `An external id is one line of 1 to ${MAX_LENGTH} characters, and not only dots.`);
  return hashOf(externalId);
}

/**
 * Gives each of the platform's ids at most one tenant. A compare-and-set on the id's claim chooses the tenant's id, so
 * requests that race on different gateways all make the same tenant, and any of them finishes what a crash left undone.
 */
@Injectable()
export class ExternalIds {
  constructor(
    private readonly tenants: Tenants,
    private readonly documents: DocumentStore,
    private readonly log: EventLog,
  ) {}

  async find(externalId: string): Promise<FoundTenant> {
    const id = (await this.documents.get(OPERATOR_TENANT, EXTERNAL_IDS, keyOf(externalId)))?.value.id;
    if (!id) throw new Refusal('not_found', 'No tenant has this external id.');
    return { id, state: await this.tenants.get(id) };
  }

  async findOrCreate(caller: Caller, externalId: string, name: string): Promise<FoundTenant> {
    const { id, isMade } = await this.claim(externalId, { id: newId(), isMade: false });
    if (isMade) return { id, state: await this.tenants.get(id) };
    const found = await this.tenants.create(caller, id, name, externalId);
    await this.documents.update(OPERATOR_TENANT, EXTERNAL_IDS, keyOf(externalId), (claim) =>
      claim?.id === id && !claim.isMade ? { id, isMade: true } : claim,
    );
    return found;
  }

  /** Gives an external id to the caller's tenant, which was made without one. */
  async assign(caller: Caller, externalId: string): Promise<void> {
    const id = caller.tenant;
    const decide = ({ externalId: held }: TenantState) => {
      if (held === undefined) return [{ type: 'TenantIdentified', data: { externalId } } as const];
      if (held === externalId) return [];
      throw new Refusal('conflict', 'The tenant has another external id, which cannot be changed.');
    };
    decide(await this.tenants.get(id));
    if ((await this.claim(externalId, { id, isMade: true })).id !== id)
      throw new Refusal('already_exists', 'Another tenant has this external id.');
    await this.tenants.change(caller, decide);
  }

  /** The claim in force: `wanted`, unless there was one already. */
  private claim(externalId: string, wanted: Claim): Promise<Claim> {
    return this.documents.update(OPERATOR_TENANT, EXTERNAL_IDS, keyOf(externalId), async (held) =>
      held && !(await this.isVoid(held, externalId)) ? held : wanted,
    );
  }

  /** Its tenant has been erased, or took another external id at the same moment. */
  private async isVoid({ id, isMade }: Claim, externalId: string): Promise<boolean> {
    if (!isMade) return this.log.erased.has(tenantStream(id));
    const tenant = await this.tenants.load(id);
    return tenant.name === undefined || (tenant.externalId ?? externalId) !== externalId;
  }
}
