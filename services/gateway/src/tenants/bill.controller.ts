import { Controller, Get, Query } from '@nestjs/common';
import { ApiOkResponse } from '@nestjs/swagger';
import { DocumentStore, listAll } from '@greenroom/backend';
import { BillLine, costPaidBy, OPERATOR_TENANT } from '@greenroom/contracts';
import { today } from '@greenroom/definitions';
import { STATEMENTS, type Statement } from '@greenroom/tenants';
import { Decimal, Flag, Nested, Text, Whole } from '@greenroom/validation';
import { Access } from '../access/access.ts';
import { Tenants } from './tenants.ts';

class BillQuery {
  @Text({
    optional: true,
    pattern: /^\d{4}-(0[1-9]|1[0-2])$/,
    hint: 'Give a month such as 2027-01.',
    about: 'Default: this month, in UTC.',
  })
  month?: string;
}

class TenantBill {
  @Text()
  tenantId!: string;

  @Text({ optional: true, about: "The platform's own id for the tenant." })
  externalId?: string;

  @Text({ optional: true, about: 'Absent once the tenant is erased.' })
  name?: string;

  @Flag()
  erased!: boolean;

  @Whole({ about: 'Runs started.' })
  runs!: number;

  @Whole({ about: 'Attempts started.' })
  attempts!: number;

  @Decimal({ about: "US dollars that the operator's key paid." })
  operatorCost!: number;

  @Decimal({ about: "US dollars that the tenant's own keys paid." })
  tenantCost!: number;

  @Whole({ about: 'Tokens that have no price, and so are in neither cost.' })
  unpricedTokens!: number;

  @Nested(() => BillLine, { list: true })
  lines!: BillLine[];
}

class Bill {
  @Text()
  month!: string;

  @Nested(() => TenantBill, { list: true, about: "Every tenant that used anything, the operator's own included." })
  tenants!: TenantBill[];
}

@Controller('v1/bill')
export class BillController {
  constructor(
    private readonly documents: DocumentStore,
    private readonly tenants: Tenants,
  ) {}

  @Get()
  @Access('operator')
  @ApiOkResponse({ type: Bill })
  async getBill(@Query() { month = today().slice(0, 7) }: BillQuery): Promise<Bill> {
    const tenants: TenantBill[] = [];
    for await (const page of listAll(this.documents, OPERATOR_TENANT, STATEMENTS, `${month}/`))
      tenants.push(...(await Promise.all(page.map((statement) => this.billOf(statement)))));
    return { month, tenants };
  }

  private async billOf({ tenantId, externalId, runs, attempts, lines }: Statement): Promise<TenantBill> {
    const tenant = await this.tenants.load(tenantId);
    const name = tenantId === OPERATOR_TENANT ? 'Operator' : tenant.name;
    const unpriced = lines.filter(({ cost }) => cost === undefined);
    return {
      tenantId,
      externalId: tenant.externalId ?? externalId,
      name,
      erased: name === undefined,
      runs,
      attempts,
      operatorCost: costPaidBy('operator', lines),
      tenantCost: costPaidBy('tenant', lines),
      unpricedTokens: unpriced.reduce((sum, { input, output }) => sum + input + output, 0),
      lines,
    };
  }
}
