import {
  addTokens,
  roundedCost,
  ROLES,
  type BillLine,
  type Role,
  type Tokens,
  type Usage,
  type UsedModel,
} from '@greenroom/contracts';
import type { Price } from '@greenroom/definitions';
import { costAt } from '@greenroom/history';

/** The tokens of one model in one role. */
export interface Use {
  role: Role;
  model: UsedModel;
  tokens: Tokens;
}

export interface Charge extends Pick<BillLine, 'role' | 'model' | 'paidBy'> {
  price?: Price;
  tokens: Tokens;
}

/** Each use keeps its place, so that two totals of one run can be subtracted place by place. */
export function addUses(uses: readonly Use[], usage: Usage, models: Partial<Record<Role, UsedModel>>): Use[] {
  const sum = [...uses];
  for (const role of ROLES) {
    const [tokens, model] = [usage[role], models[role]];
    if (!tokens || !model) continue;
    const place = sum.findIndex((use) => use.role === role && use.model === model);
    sum[place < 0 ? sum.length : place] = { role, model, tokens: addTokens(sum[place]?.tokens, tokens) };
  }
  return sum;
}

export function subtractTokens(now: Tokens, earlier?: Tokens): Tokens {
  const of = (kind: Exclude<keyof Tokens, 'estimated'>) => (now[kind] ?? 0) - (earlier?.[kind] ?? 0);
  const tokens = { calls: of('calls'), input: of('input'), output: of('output') };
  return of('cachedInput') ? { ...tokens, cachedInput: of('cachedInput') } : tokens;
}

/** What the charges add to those that were billed earlier. */
export function linesOf(charges: readonly Charge[], day: string, billed: readonly Tokens[] = []): BillLine[] {
  return charges.flatMap(({ price, tokens: total, ...line }, place) => {
    const tokens = { ...subtractTokens(total, billed[place]), estimated: total.estimated };
    const isEmpty = !tokens.calls && !tokens.input && !tokens.output;
    return isEmpty ? [] : { day, ...line, ...tokens, cost: price && roundedCost(costAt(price, tokens)) };
  });
}

/** Tokens that have no price stay on a line of their own, so that they never pass for free. */
export function sumLines(lines: readonly BillLine[]): BillLine[] {
  const sums = new Map<string, BillLine>();
  for (const line of lines) {
    const key = JSON.stringify([line.day, line.role, line.model, line.paidBy, line.cost === undefined]);
    const sum = sums.get(key);
    const cost = line.cost === undefined ? undefined : roundedCost(line.cost + (sum?.cost ?? 0));
    sums.set(key, { ...line, ...addTokens(sum, line), cost });
  }
  return [...sums].sort(([a], [b]) => (a < b ? -1 : 1)).map(([, line]) => line);
}
