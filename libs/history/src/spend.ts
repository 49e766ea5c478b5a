import { addUsage, ROLES, type Role, type RunDefinition, type Spend, type Usage } from '@greenroom/contracts';
import type { Price } from '@greenroom/definitions';

export type Prices = Partial<Record<Role, Price>>;

export const NO_SPEND: Spend = { usage: {}, cost: 0 };

export const pricesOf = ({ models, versions }: Pick<RunDefinition, 'models' | 'versions'>, side: number): Prices => ({
  customer: models.customer?.price,
  tools: models.customer?.price,
  judge: models.judge?.price,
  agent: versions[side]?.agent.price,
});

/** One unknown price makes the whole cost unknown, even where a server reported no tokens. */
export function addSpend(spend: Spend, usage: Usage, prices: Prices): Spend {
  let { cost } = spend;
  for (const role of ROLES) {
    const [tokens, price] = [usage[role], prices[role]];
    if (cost === undefined || !tokens || tokens.calls + tokens.input + tokens.output === 0) continue;
    cost = price && cost + (tokens.input * price.input + tokens.output * price.output) / 1e6;
  }
  return { usage: addUsage(spend.usage, usage), cost };
}

export const tokensIn = (usage: Usage): number =>
  ROLES.reduce((sum, role) => sum + (usage[role]?.input ?? 0) + (usage[role]?.output ?? 0), 0);
