import {
  addUsage,
  ROLES,
  type AttemptResult,
  type Role,
  type RunDefinition,
  type Spend,
  type Tokens,
  type Usage,
} from '@greenroom/contracts';
import type { Price } from '@greenroom/definitions';

export type Prices = Partial<Record<Role, Price>>;

export const NO_SPEND: Spend = { usage: {}, cost: 0 };

export type Priced = Pick<RunDefinition, 'models' | 'versions' | 'listPrices'>;

/** A price that the suite states wins over the list's. */
export function pricesOf({ models, versions, listPrices = [] }: Priced, side: number): Prices {
  const listed = (role: Role) => listPrices.find((one) => one.role === role && (one.side ?? side) === side)?.price;
  const customer = models.customer?.price ?? listed('customer');
  const agent = versions[side]?.agent.price ?? listed('agent');
  return { customer, tools: customer, judge: models.judge?.price ?? listed('judge'), agent };
}

/** In US dollars. */
export const costAt = (price: Price, { input, output, cachedInput = 0 }: Tokens): number =>
  ((input - cachedInput) * price.input + cachedInput * (price.cachedInput ?? price.input) + output * price.output) /
  1e6;

/** The cost of the tokens that were counted. It is unknown if some of them have no price. */
export const costOfTokens = ({ cost, knownCost }: Spend): number | undefined => cost ?? knownCost;

/** The cost is unknown if tokens have no price, or if a role was called and none of its tokens were counted. */
export function addSpend(spend: Spend, added: Usage, prices: Prices): Spend {
  let cost = costOfTokens(spend);
  for (const role of ROLES) {
    const [tokens, price] = [added[role], prices[role]];
    if (cost === undefined || !tokens || tokens.input + tokens.output === 0) continue;
    cost = price && cost + costAt(price, tokens);
  }
  const usage = addUsage(spend.usage, added);
  const isUncounted = (role: Role) => usage[role]?.calls && !usage[role].input && !usage[role].output;
  return ROLES.some(isUncounted) ? { usage, knownCost: cost } : { usage, cost };
}

/** Adds what an evaluated attempt spent. A rescore's judge has its own price, or none. */
export const addResult = (spend: Spend, { usage, otherJudge }: AttemptResult, prices: Prices): Spend =>
  addSpend(spend, usage, otherJudge ? { ...prices, judge: otherJudge.price } : prices);

export const tokensIn = (usage: Usage): number =>
  ROLES.reduce((sum, role) => sum + (usage[role]?.input ?? 0) + (usage[role]?.output ?? 0), 0);
