import type { DocumentStore } from '@greenroom/backend';
import { OPERATOR_TENANT, type BillLine, type MonthlyUsage, type StoredEvent } from '@greenroom/contracts';
import { STATEMENTS } from '@greenroom/tenants';
import { sumLines } from './charges.ts';

/** A tenant chooses the names of its own models, so past this many lines they are pooled to keep the document small. */
const MOST_LINES = 2000;

const pooled = (line: BillLine): BillLine => (line.paidBy === 'tenant' ? { ...line, model: 'other' } : line);

/** Adds usage events to their months' statements, once each. Every earlier event must have been added. */
export async function addToStatements(documents: DocumentStore, events: StoredEvent<'UsageRecorded'>[]): Promise<void> {
  const billable = events.filter(({ data }) => data.source !== 'upgrade');
  const amounts = billable.flatMap((event) => event.data.months.map((amount) => ({ event, amount })));
  for (const [month, ofMonth] of Map.groupBy(amounts, ({ amount }) => amount.month)) {
    const { tenant: tenantId, version: through } = ofMonth.at(-1)!.event;
    await documents.update(OPERATOR_TENANT, STATEMENTS, `${month}/${tenantId}`, (stored) => {
      const added = ofMonth.filter(({ event }) => event.version > (stored?.through ?? 0));
      if (!added.length) return stored;
      const earlier = stored?.lines ?? [];
      const lines = added.flatMap(({ event }) => event.data.lines ?? []).filter(({ day }) => day.startsWith(month));
      const total = (count: keyof Pick<MonthlyUsage, 'runs' | 'attempts'>) =>
        added.reduce((sum, { amount }) => sum + amount[count], stored?.[count] ?? 0);
      return {
        ...stored,
        tenantId,
        through,
        runs: total('runs'),
        attempts: total('attempts'),
        lines: sumLines([...earlier, ...(earlier.length < MOST_LINES ? lines : lines.map(pooled))]),
      };
    });
  }
}

export async function addressStatements(
  documents: DocumentStore,
  tenant: string,
  months: MonthlyUsage[],
  externalId: string,
): Promise<void> {
  for (const { month } of months)
    await documents.update(
      OPERATOR_TENANT,
      STATEMENTS,
      `${month}/${tenant}`,
      (stored) => stored && { ...stored, externalId },
    );
}
