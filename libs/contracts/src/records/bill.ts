import type { Model } from '@greenroom/definitions';
import { Decimal, OneOf, Text } from '@greenroom/validation';
import { ROLES, Tokens, type Role } from './usage.ts';

const PAYERS = ['operator', 'tenant'] as const;

/** A model or an agent, as far as it decides the price of its tokens and who pays. An agent that is a service has no model. */
export type UsedModel = Partial<Pick<Model, 'model' | 'baseUrl' | 'apiKey' | 'headers' | 'price' | 'connection'>>;

/** What a tenant used on one day, of one model in one role. */
export class BillLine extends Tokens {
  @Text({ about: 'Such as `2027-01-31`, in UTC.' })
  day!: string;

  @OneOf(ROLES)
  role!: Role;

  @Text({ optional: true, about: 'Absent for an agent that is a service.' })
  model?: string;

  @OneOf(PAYERS, { about: 'Whose key the provider charged.' })
  paidBy!: (typeof PAYERS)[number];

  @Decimal({ optional: true, about: 'US dollars. Absent when the model has no price.' })
  cost?: number;
}

/** Sums of dollars are rounded to this, which is far below the price of one token, to hide floating-point noise. */
export const roundedCost = (dollars: number): number => Number(dollars.toFixed(10));

export const costPaidBy = (payer: BillLine['paidBy'], lines: readonly BillLine[]): number =>
  roundedCost(lines.reduce((sum, { paidBy, cost = 0 }) => (paidBy === payer ? sum + cost : sum), 0));
