import { Injectable } from '@nestjs/common';
import type { ModelPrice } from '@pydantic/genai-prices';
import { EventLog } from '@greenroom/backend';
import { OPERATOR_TENANT, type BillLine, type ListPrice, type Role, type UsedModel } from '@greenroom/contracts';
import type { Price } from '@greenroom/definitions';
import type { Priced } from '@greenroom/history';
import { isBilledToOperator } from '@greenroom/models';
import { CONNECTIONS } from '@greenroom/platform';
import { Settings } from '@greenroom/settings';
import type { Charge, Use } from './charges.ts';

/** A price in tiers goes by the size of each request, which a sum of tokens does not show. So the first tier is taken. */
const rateOf = (rate: ModelPrice[string]) => (typeof rate === 'object' ? rate.base : rate);

/** The price of a known model: its provider's, or behind an address that is not known, such as a proxy's, its maker's. */
async function listedPrice({ model, baseUrl }: UsedModel): Promise<Price | undefined> {
  if (!model) return undefined;
  const { calcPrice, findProvider } = await import('@pydantic/genai-prices');
  const providerId = baseUrl && findProvider({ providerApiUrl: baseUrl })?.id;
  const rates = calcPrice({}, model, { providerId })?.model_price;
  const [input, output] = [rateOf(rates?.input_mtok), rateOf(rates?.output_mtok)];
  if (input === undefined || output === undefined) return undefined;
  return { input, output, cachedInput: rateOf(rates?.cache_read_mtok) };
}

/** Says whose key pays for a model, and at what price. */
@Injectable()
export class Tariffs {
  constructor(
    private readonly settings: Settings,
    private readonly log: EventLog,
  ) {}

  /** A tenant must not set its own bill, so a price that it states counts only where its own key pays. */
  async charges(tenant: string, uses: readonly Use[]): Promise<Charge[]> {
    return Array.fromAsync(uses, async ({ role, model, tokens }) => {
      const paidBy = this.payer(role, model);
      const stated = paidBy === 'tenant' || tenant === OPERATOR_TENANT ? model.price : undefined;
      return { role, model: model.model, paidBy, price: stated ?? (await this.listPrice(role, model)), tokens };
    });
  }

  /** What a model costs if the suite does not say: the operator's price for its own, or else the library's. */
  async listPrice(role: Role, model: UsedModel): Promise<Price | undefined> {
    const { GREENROOM_MODEL, GREENROOM_MODEL_PRICE, OPENAI_BASE_URL } = this.settings;
    if (model.connection) {
      const { price, baseUrl } = (await CONNECTIONS.find(this.log, model.connection))?.value ?? {};
      return price ?? listedPrice({ model: model.model, baseUrl });
    }
    if (this.payer(role, model) === 'tenant') return listedPrice(model);
    if (!GREENROOM_MODEL_PRICE || model.model !== GREENROOM_MODEL)
      return listedPrice({ model: model.model, baseUrl: OPENAI_BASE_URL });
    const [input = 0, output = 0, cachedInput] = GREENROOM_MODEL_PRICE.split(',').map(Number);
    return { input, output, cachedInput };
  }

  /** A run keeps these, so that its cost stays the same when the library's prices change. */
  async withListPrices<Run extends Priced>(run: Run): Promise<Run> {
    const used: (Omit<ListPrice, 'price'> & { model?: UsedModel })[] = [
      { role: 'customer', model: run.models.customer },
      { role: 'judge', model: run.models.judge },
      ...run.versions.map(({ agent }, side) => ({ role: 'agent' as const, side, model: agent })),
    ];
    const listPrices: ListPrice[] = [];
    for (const { model, ...place } of used) {
      const price = model && !model.price && (await this.listPrice(place.role, model));
      if (price) listPrices.push({ ...place, price });
    }
    return listPrices.length ? { ...run, listPrices } : run;
  }

  /** An agent gets a key of the operator's only through a connection. */
  private payer(role: Role, model: UsedModel): BillLine['paidBy'] {
    if (model.connection) return 'operator';
    return role !== 'agent' && isBilledToOperator(model, this.settings) ? 'operator' : 'tenant';
  }
}
